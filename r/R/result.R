# A result is plain data: it holds nothing of the library's, and nothing of the table.

as_result <- function(answer, x, all_rows) {
  clock <- clock_of(x, answer)
  rows <- verdicts_frame(answer, clock)
  outliers <- rows[rows$outlier, ]
  rownames(outliers) <- NULL
  frames <- lapply(answer$frames, as_frame, clock)
  frames$rules$condition <- vapply(frames$rules$conditions, condition_code, "")
  structure(c(
    list(outliers = outliers, rows = if (all_rows) rows),
    frames,
    list(text = answer$summary, findings = answer$findings)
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
    causes = object$causes,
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
