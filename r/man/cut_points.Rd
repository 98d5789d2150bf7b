\name{cut_points}
\alias{cut_points}
\alias{astray_columns}
\title{Screen Columns for Gaps}
\description{
  \code{cut_points} finds the gaps that split a vector into groups. \code{astray_columns} does so
  for each column of a table, and says how the column was understood.
}
\usage{
cut_points(x, ...)
astray_columns(x, ..., report = NULL, json = NULL)
}
\arguments{
  \item{x}{For \code{cut_points}, a numeric vector; for \code{astray_columns}, a table as for
    \code{\link{astray_scan}}.}
  \item{...}{Named options; see \code{\link{astray_options}}.}
  \item{report, json}{As for \code{\link{astray_scan}}.}
}
\details{
  By default, a gap is cut only if it is improbable given the spacing beside it.
  \code{gaps = "classic"} is Don McCormack's cut-point method, which \code{gap_multiplier} and
  \code{gap_quantile} tune. Probable missing-value codes, such as -999, are left out.
}
\value{
  \code{cut_points} returns the middles of the gaps, in ascending order.

  \code{astray_columns} returns a data frame with each column's \code{name}, \code{unit},
  \code{role}, \code{missing} cells, \code{min}, \code{max}, \code{outliers} and \code{cuts},
  the \code{groups} between those, and the \code{status_cells} that held text for a number.
}
\examples{
x <- c(faithful$eruptions, 12, 12.5)
cuts <- cut_points(x)
table(cut(x, c(-Inf, cuts, Inf)))
cut_points(c(1:10, 31:40), gaps = "classic")

astray_columns(airquality)
}
