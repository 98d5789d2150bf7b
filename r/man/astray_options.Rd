\name{astray_options}
\alias{astray_options}
\title{List the Options}
\description{
  The options are those of the \command{astray} command, with an underscore for each dash. This
  lists them from the library's own table.
}
\usage{
astray_options(command = c("scan", "columns", "fit", "score", "compare"))
}
\arguments{
  \item{command}{Whose options to list. \code{\link{cut_points}} takes those of \code{"columns"},
    and \code{predict} those of \code{"score"}.}
}
\details{
  An option takes the text that the command line would, or an R value: \code{TRUE} for a flag, a
  vector for a list, a \code{POSIXct} or \code{Date} for a time, a \code{difftime} for a duration,
  and two times or row numbers for \code{baseline}, with \code{NA} for an open end. \code{modes}
  takes \code{FALSE}, \code{memory} a number of bytes, and \code{where} a logical vector with an
  element for each row. \code{NULL} leaves the default.
}
\value{A data frame of each option's \code{name}, the form of its \code{value}, and its \code{help}.}
\examples{
astray_options("fit")
astray_scan(airquality, ignore = c("Month", "Day"), method = "classic", alpha = 0.01)
}
