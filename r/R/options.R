# Options come from the library's own table, and reach it as the command line's text.

# The values of astray_command.
commands <- c(scan = 1L, columns = 2L, fit = 16L, score = 32L)

option_table <- function(command) {
  options <- list()
  while (!is.null(option <- .Call(c_option_at, length(options)))) {
    option$name <- chartr("-", "_", option$name)
    options <- c(options, list(option))
  }
  options <- Filter(function(option) bitwAnd(option$commands, commands[[command]]) > 0, options)
  names(options) <- vapply(options, `[[`, "", "name")
  options
}

astray_options <- function(command = c("scan", "columns", "fit", "score")) {
  options <- Filter(function(option) !option$for_front, option_table(match.arg(command)))
  as_frame(unname(options), list(name = "", value = "", help = ""))
}

# A named character vector. A name that the table lacks is left for the library to refuse.
as_settings <- function(values, command, zone) {
  values <- Filter(Negate(is.null), values)
  if (length(values) == 0) return(character())
  if (is.null(names(values)) || !all(nzchar(names(values)))) {
    fail("bad_usage", "each option needs a name; astray_options() lists them")
  }
  table <- option_table(command)
  texts <- Map(function(name, value) {
    option_texts(name, table[[chartr("-", "_", name)]], value, zone)
  }, names(values), values)
  stats::setNames(as.character(unlist(texts)), rep(names(values), lengths(texts)))
}

option_texts <- function(name, option, value, zone) {
  refuse <- function(why) fail("bad_usage", sprintf("option '%s' %s", name, why))
  if (isTRUE(option$for_front)) refuse("is only for the command line")
  if (anyNA(value)) refuse("cannot be NA")
  texts <- spell(value, zone)
  if (isTRUE(option$is_list)) return(gsub(",", "\\,", texts, fixed = TRUE))
  if (identical(option$value, "FROM..TO") && length(texts) == 2) {
    return(paste(texts, collapse = ".."))
  }
  if (length(texts) != 1 && isFALSE(option$repeats)) refuse("takes one value")
  texts
}

spell <- function(value, zone) {
  if (inherits(value, "POSIXt")) {
    shown <- .POSIXct(as.numeric(value), if (is.null(zone)) time_zone(value) else zone)
    # R drops, and does not round, the digits that it leaves out.
    sub("\\.000$", "", format(shown + 0.0005, "%Y-%m-%d %H:%M:%OS3"))
  } else if (inherits(value, "difftime")) {
    paste0(spell(as.numeric(value, units = "secs")), "s")
  } else if (is.logical(value)) {
    tolower(value)
  } else if (is.numeric(value)) {
    short <- sprintf("%.15g", value)
    ifelse(as.numeric(short) == value, short, sprintf("%.17g", value))
  } else {
    as.character(value)
  }
}
