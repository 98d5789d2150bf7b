# The library's findings, as data frames.

# The values of astray_level, in order.
level_names <- c("none", "attribute", "system", "both")

# From one of the library's frames, whichever it is. `clock` gives times their class.
as_frame <- function(fields, clock) {
  list2DF(lapply(fields, function(field) {
    switch(field$type,
      number = nan_to_na(field$cells),
      count = as_count(field$cells),
      flag = field$cells != 0,
      time = clock(field$cells),
      text = field$cells,
      list = share_out(as_frame(field$items, clock), field$cells)
    )
  }))
}

# A list column in which each row has its number of the items: a vector, or a data frame of records.
share_out <- function(items, counts) {
  if (length(items) == 1) return(split_by_counts(items[[1]], counts))
  # Making a data frame is slow, and of many events most have no items.
  records <- rep(list(items[0, ]), length(counts))
  shares <- lapply(items, split_by_counts, counts[counts > 0])
  records[counts > 0] <- .mapply(function(...) list2DF(list(...)), shares, NULL)
  I(records)
}

split_by_counts <- function(cells, counts) {
  owners <- as_factor(rep(seq_along(counts), counts) - 1L, as.character(seq_along(counts)))
  unname(split(cells, owners))
}

# Integers where they fit, which print in full, as length() does it.
as_count <- function(x) {
  if (any(x > .Machine$integer.max, na.rm = TRUE)) x else as.integer(x)
}

nan_to_na <- function(x) {
  replace(x, is.na(x), NA)
}

as_factor <- function(codes, levels) {
  structure(replace(codes, codes < 0, NA) + 1L, levels = levels, class = "factor")
}

verdicts_frame <- function(answer, clock) {
  verdicts <- answer$verdicts
  frame <- list2DF(list(
    row = as_count(verdicts$row),
    time = clock(verdicts$time),
    score = nan_to_na(verdicts$score),
    d2 = nan_to_na(verdicts$d2),
    p_value = nan_to_na(exp(verdicts$log_p)),
    level = as_factor(verdicts$level, level_names),
    outlier = verdicts$level != 0,
    cause = answer$names[replace(verdicts$cause, verdicts$cause < 0, NA) + 1],
    value = nan_to_na(verdicts$value),
    expected = nan_to_na(verdicts$expected)
  ))
  if (length(answer$modes) > 1) frame$mode <- as_factor(verdicts$mode, make.unique(answer$modes))
  frame
}

# The library gives each of the rows once, and every column.
expected_frame <- function(answer, rows) {
  cells <- matrix(answer$expected, ncol = length(answer$names), dimnames = list(NULL, answer$names))
  cells <- cells[match(rows, distinct_rows(rows)), colSums(!is.na(cells)) > 0, drop = FALSE]
  as.data.frame(nan_to_na(cells))
}

# A rule's conditions, as R code.
condition_code <- function(conditions) {
  columns <- vapply(lapply(conditions$column, as.name), deparse, "", backtick = TRUE)
  lags <- conditions$lag_rows
  columns[lags > 0] <- sprintf("c(rep(NA, %1$d), head(%2$s, -%1$d))", lags, columns)[lags > 0]
  values <- encodeString(conditions$label, quote = "\"")
  is_number <- is.na(conditions$label)
  values[is_number] <- number_code(conditions$value[is_number])
  paste(columns, conditions$op, values, collapse = " & ")
}

number_code <- function(x) {
  short <- sprintf("%.15g", x)
  ifelse(as.numeric(short) == x, short, sprintf("%.17g", x))
}
