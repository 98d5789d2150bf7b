astray_scan <- function(x, ..., all_rows = FALSE, expected = NULL, report = NULL, json = NULL) {
  options <- with_name(list(...), x, substitute(x))
  judge("scan", x, options, all_rows, expected, report, json)
}

astray_columns <- function(x, ..., report = NULL, json = NULL) {
  options <- with_name(list(...), x, substitute(x))
  answer <- analyse("columns", x, options, frames = TRUE, report = report, json = json)
  as_frame(answer$frames$columns, clock_of(x, answer))
}

cut_points <- function(x, ...) {
  if (!is.numeric(x) || NCOL(x) != 1) fail("bad_usage", "x must be a numeric vector")
  if (!any(is.finite(x))) return(numeric())
  # The class keeps sorted or whole numbers from being taken for a counter or a time.
  x <- structure(as.numeric(x), class = "astray_readings")
  astray_columns(list2DF(list(x = x)), ...)$cuts[[1]]
}

judge <- function(command, x, options, all_rows, expected, report, json, model = NULL) {
  if (!isTRUE(all_rows) && !isFALSE(all_rows)) fail("bad_usage", "all_rows must be TRUE or FALSE")
  answer <- analyse(command, x, options,
    verdicts = TRUE, all_rows = all_rows, frames = TRUE, story = TRUE,
    expected = distinct_rows(expected), report = report, json = json, model = model
  )
  result <- as_result(answer, x, all_rows)
  if (!is.null(expected)) result$expected <- expected_frame(answer, expected)
  result
}

distinct_rows <- function(rows) {
  if (is.null(rows)) return(NULL)
  if (!is.numeric(rows) || anyNA(rows) || any(rows != round(rows) | abs(rows) > 2^53)) {
    fail("bad_usage", "expected must be row numbers")
  }
  sort(unique(as.numeric(rows)))
}

# The rest of the request, in `...`, says which parts of the answer are wanted.
analyse <- function(command, x, options, ..., report = NULL, json = NULL) {
  zone <- table_zone(x, options[["time"]])
  answer <- .Call(c_analyse, list(
    command = command,
    input = as_input(x, zone),
    options = as_settings(options, command, zone),
    report = if (!is.null(report)) as_path(report, "report"),
    json = if (!is.null(json)) as_path(json, "json"),
    ...
  ))
  for (text in answer$warnings) {
    warning(warningCondition(text, class = "astray_warning"))
  }
  answer
}

# A table in memory is called after its variable.
with_name <- function(options, x, expression) {
  if (is.name(expression) && !is.null(dim(x)) && is.null(options[["name"]])) {
    options$name <- as.character(expression)
  }
  options
}

as_path <- function(path, argument) {
  if (!is.character(path) || length(path) != 1 || is.na(path)) {
    fail("bad_usage", paste(argument, "must be one path"))
  }
  path.expand(path)
}

# The C code calls this too.
fail <- function(kind, message) {
  stop(errorCondition(message, class = c(paste0("astray_", kind), "astray_error")))
}
