# Tables, described for the library. Their numbers are not copied.

as_input <- function(x, zone) {
  if (!is.data.frame(x) && !is.matrix(x)) {
    if (!is.character(x) || length(x) == 0 || anyNA(x)) {
      fail("bad_usage", "the table must be a data frame, a matrix or the paths of files")
    }
    return(list(paths = path.expand(x)))
  }
  if (ncol(x) == 0) fail("bad_input", "the table has no columns")
  rows <- as.numeric(nrow(x))
  names <- colnames(x)
  columns <- lapply(seq_len(ncol(x)), function(j) {
    if (is.matrix(x)) {
      as_column(x, names[j], offset = (j - 1) * rows)
    } else {
      as_column(frame_cells(x, j), names[j])
    }
  })
  list(columns = columns, rows = rows, zone = clock_changes(x, zone))
}

frame_cells <- function(frame, j) {
  cells <- .subset2(frame, j)
  if (inherits(cells, "POSIXlt")) cells <- as.POSIXct(cells)
  if (length(cells) != nrow(frame)) refuse_column(names(frame)[j])
  cells
}

refuse_column <- function(name) {
  column <- if (is.null(name)) "each column" else sprintf("column '%s'", name)
  fail("bad_input", paste(column, "must hold one number, string or time in each row"))
}

as_column <- function(cells, name, offset = 0) {
  if (!typeof(cells) %in% c("double", "integer", "logical", "character")) refuse_column(name)
  # As text, a date and a time of day (from readr or data.table) are joined as a file's are.
  if (inherits(cells, c("Date", "hms", "ITime"))) cells <- as_spelled(cells)
  list(
    name = name,
    cells = cells,
    offset = offset,
    is_time = is_moment(cells),
    unit = if (inherits(cells, "difftime")) units(cells),
    categories = if (is.logical(cells)) c("FALSE", "TRUE") else if (is.factor(cells)) levels(cells)
  )
}

# A factor, made without spelling each cell.
as_spelled <- function(cells) {
  values <- as.vector(unclass(cells))
  firsts <- which(!duplicated(values) & is.finite(values))
  as_factor(match(values, values[firsts]) - 1L, as.character(cells[firsts]))
}
