# A result is plain data: it holds nothing of the library's, and nothing of the table.

as_result <- function(answer, x, all_rows) {
  findings <- answer$findings
  clock <- clock_of(x, answer)
  rows <- verdicts_frame(answer, clock)
  outliers <- rows[rows$outlier, ]
  rownames(outliers) <- NULL
  period <- list(
    first_row = 1L, last_row = as_count(findings$input$rows),
    start = as.character(findings$input$start), end = as.character(findings$input$end)
  )
  structure(list(
    outliers = outliers,
    rows = if (all_rows) rows,
    columns = columns_frame(findings$columns),
    events = events_frame(answer$events, column_names(answer), clock),
    faults = faults_frame(findings$faults, clock),
    rules = rules_frame(findings$rules),
    health = health_frame(findings$health, clock),
    period = with_times(list2DF(period), clock),
    text = answer$summary,
    findings = findings
  ), class = "astray_result")
}

print.astray_result <- function(x, ...) {
  cat(x$text)
  invisible(x)
}

summary.astray_result <- function(object, ...) {
  findings <- object$findings
  faults <- object$faults[c("fault", "columns", "direction", "size", "rows", "events")]
  faults$rule <- object$rules$condition[match(faults$fault, object$rules$fault)]
  structure(list(
    name = findings$name,
    headline = findings$summary$headline,
    levels = unlist(findings$levels[level_names]),
    roles = c(table(object$columns$role)),
    causes = as_frame(findings$causes, list(column = "", rows = 0L)),
    faults = faults,
    health = object$health[c("column", "kind", "rows", "first_row", "last_row")]
  ), class = "summary.astray_result")
}

print.summary.astray_result <- function(x, n = 10, ...) {
  cat(x$name, ": ", x$headline, "\n\nRows by level:\n", sep = "")
  print(format(x$levels, big.mark = ",", scientific = FALSE), quote = FALSE)
  cat("\nColumns by role:\n")
  print(x$roles)
  print_head("Faults", x$faults, n)
  print_head("Suspect columns", x$causes, n)
  print_head("Sensor health", x$health, n)
  invisible(x)
}

print_head <- function(title, frame, n) {
  if (nrow(frame) == 0) return()
  cat("\n", title, if (nrow(frame) > n) sprintf(" (%d of %d)", n, nrow(frame)), ":\n", sep = "")
  print(utils::head(frame, n), digits = 3, row.names = FALSE, na.print = "")
}
