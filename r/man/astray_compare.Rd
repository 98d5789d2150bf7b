\name{astray_compare}
\alias{astray_compare}
\title{Find What Differs Between Tables, Periods or Machines}
\description{
  Ranks the changes of level, of spread and of relation that go beyond the data's own wander.
}
\usage{
astray_compare(x, y = NULL, ..., report = NULL, json = NULL)
}
\arguments{
  \item{x, y}{The tables before and after, each as for \code{\link{astray_scan}}. Without \code{y},
    the option \code{baseline} sets a period against the rest, or \code{by} each group against the
    others.}
  \item{...}{Named options; see \code{\link{astray_options}}.}
  \item{report}{A path for the differences and their charts, as one HTML page.}
  \item{json}{A path for the findings as JSON.}
}
\value{
  A list with a \code{print} method. Its data frame \code{differences} has the largest first, with
  each one's \code{column}, \code{kind}, \code{before}, \code{after}, \code{size}, \code{group} and
  \code{text}.
}
\examples{
set.seed(1)
astray_compare(data.frame(flow = rnorm(500, 10)), data.frame(flow = rnorm(500, 12)))
}
