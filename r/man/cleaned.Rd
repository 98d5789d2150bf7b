\name{cleaned}
\alias{cleaned}
\title{Get a Table Back Without Its Bad Cells}
\description{
  Scans a table, and puts \code{NA} in each suspect cell and for each missing-value code.
}
\usage{
cleaned(x, ..., fill = FALSE, model = NULL)
}
\arguments{
  \item{x}{A data frame or a matrix.}
  \item{...}{Named options; see \code{\link{astray_options}}.}
  \item{fill}{Put the expected values in those cells instead?}
  \item{model}{A model from \code{\link{astray_fit}} to judge the rows against.}
}
\value{A table of the same class, with every other cell as it was.}
\examples{
set.seed(1)
log <- data.frame(flow = rnorm(500, 10), temp = rnorm(500, 60))
log$temp[7] <- 160
cleaned(log)[6:8, ]
}
