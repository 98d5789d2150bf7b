# The library's findings, as data frames.

# The values of astray_level, in order.
level_names <- c("none", "attribute", "system", "both")

# One row for each record. `fields` names the columns, with an example of each one's type; one in a
# list stands for a list column. With no records, the columns and their types are still there.
as_frame <- function(records, fields) {
  columns <- Map(function(name, example) {
    values <- lapply(records, `[[`, name)
    if (is.list(example)) {
      lapply(values, function(items) c(example[[1]][0], unlist(items)))
    } else if (is.integer(example)) {
      as_count(unlist(values))
    } else {
      as.vector(unlist(values), typeof(example))
    }
  }, names(fields), fields)
  list2DF(columns)
}

# Integers where they fit, which print in full, as length() does it.
as_count <- function(x) {
  if (any(x > .Machine$integer.max, na.rm = TRUE)) x else as.integer(x)
}

nan_to_na <- function(x) {
  replace(x, is.na(x), NA)
}

with_times <- function(frame, clock) {
  frame$start <- clock(frame$first_row, text_to_seconds(frame$start))
  frame$end <- clock(frame$last_row, text_to_seconds(frame$end))
  frame
}

as_factor <- function(codes, levels) {
  structure(replace(codes, codes < 0, NA) + 1L, levels = levels, class = "factor")
}

# The findings' names are valid UTF-8 even if the table's were not.
column_names <- function(answer) {
  if (is.null(answer$findings)) answer$names else vapply(answer$findings$columns, `[[`, "", "name")
}

verdicts_frame <- function(answer, clock) {
  verdicts <- answer$verdicts
  names <- column_names(answer)
  frame <- list2DF(list(
    row = as_count(verdicts$row),
    time = clock(verdicts$row, verdicts$time),
    score = nan_to_na(verdicts$score),
    d2 = nan_to_na(verdicts$d2),
    p_value = nan_to_na(exp(verdicts$log_p)),
    level = as_factor(verdicts$level, level_names),
    outlier = verdicts$level != 0,
    cause = names[replace(verdicts$cause, verdicts$cause < 0, NA) + 1],
    value = nan_to_na(verdicts$value),
    expected = nan_to_na(verdicts$expected)
  ))
  if (length(answer$modes) > 1) frame$mode <- as_factor(verdicts$mode, make.unique(answer$modes))
  frame
}

columns_frame <- function(columns) {
  # The range of a time column is text.
  columns <- lapply(columns, function(column) {
    if (is.character(column$min)) column[c("min", "max")] <- NA
    column
  })
  as_frame(columns, list(
    name = "", unit = "", role = "", missing = 0L, min = 0, max = 0, outliers = 0L, cuts = list(0)
  ))
}

# From the CSV, since the JSON lists only the largest events.
events_frame <- function(csv, names, clock) {
  types <- c(start = "character", end = "character", columns = "character")
  events <- utils::read.csv(text = csv, colClasses = types, na.strings = "", encoding = "UTF-8")
  counts <- setdiff(names(events), c("peak", names(types)))
  events[counts] <- lapply(events[counts], as_count)
  events$peak <- as.numeric(events$peak)
  events$columns <- split_suspects(events$columns, names)
  with_times(events, clock)
}

split_suspects <- function(text, names) {
  # The CSV puts an apostrophe before what a spreadsheet would take for a formula.
  text <- gsub("(^|;)'(?=[ \"]*[-=+@])", "\\1", replace(text, is.na(text), ""), perl = TRUE)
  # It has no control characters, so one can stand in for the bar within a name.
  for (name in grep(" | ", names, fixed = TRUE, value = TRUE)) {
    text <- gsub(name, chartr("|", "\r", name), text, fixed = TRUE)
  }
  lapply(strsplit(text, " | ", fixed = TRUE), chartr, old = "\r", new = "|")
}

faults_frame <- function(faults, clock) {
  frame <- as_frame(faults, list(
    columns = list(""), direction = "", size = 0, rows = 0L, events = 0L,
    first_row = 0L, last_row = 0L, start = "", end = "", worst_row = 0L, text = ""
  ))
  with_times(list2DF(c(list(fault = seq_along(faults)), frame)), clock)
}

rules_frame <- function(rules) {
  rules <- lapply(rules, function(rule) {
    rule$columns <- rule$fault
    rule$fault <- rule$fault_number
    rule$condition <- paste(vapply(rule$conditions, condition_code, ""), collapse = " & ")
    rule
  })
  as_frame(rules, list(
    subject = "", fault = 0L, columns = list(""), condition = "",
    precision = 0, recall = 0, base_rate = 0, otherwise = 0, text = ""
  ))
}

condition_code <- function(condition) {
  value <- condition$value
  paste(
    deparse(as.name(condition$column), backtick = TRUE),
    condition$op,
    if (is.character(value)) encodeString(value, quote = "\"") else spell(value)
  )
}

health_frame <- function(health, clock) {
  frame <- as_frame(health, list(
    column = "", kind = "", spells = 0L, rows = 0L,
    first_row = 0L, last_row = 0L, start = "", end = "", value = 0, text = ""
  ))
  with_times(frame, clock)
}
