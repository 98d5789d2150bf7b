astray_compare <- function(x, y = NULL, ..., report = NULL, json = NULL) {
  options <- with_name(list(...), x, substitute(x))
  second <- if (!is.null(y)) as_input(y, table_zone(y, options[["time"]]))
  answer <- analyse("compare", x, options,
    second = second, frames = TRUE, story = TRUE, report = report, json = json
  )
  structure(list(
    differences = as_frame(answer$frames$differences, identity),
    text = answer$summary,
    findings = answer$findings
  ), class = "astray_comparison")
}

print.astray_comparison <- function(x, ...) {
  cat(x$text)
  invisible(x)
}

cleaned <- function(x, ..., fill = FALSE, model = NULL) {
  if (is.null(dim(x))) fail("bad_usage", "x must be a data frame or a matrix")
  if (!isTRUE(fill) && !isFALSE(fill)) fail("bad_usage", "fill must be TRUE or FALSE")
  answer <- analyse(if (is.null(model)) "scan" else "score", x, list(...),
    corrections = TRUE, model = if (!is.null(model)) model_text(model)
  )
  if (answer$table_rows != nrow(x)) {
    fail("bad_usage", "a long table cannot be cleaned; give it a column for each tag")
  }
  cells <- as_frame(answer$corrections, identity)
  for (name in unique(cells$column)) {
    own <- cells[cells$column == name, ]
    values <- if (fill) own$expected else NA
    place <- match(name, answer$names)
    if (is.matrix(x)) x[own$row, place] <- values else x[[place]][own$row] <- values
  }
  x
}
