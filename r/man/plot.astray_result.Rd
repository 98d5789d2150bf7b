\name{plot.astray_result}
\alias{plot.astray_result}
\alias{print.astray_result}
\alias{summary.astray_result}
\alias{print.summary.astray_result}
\title{Show a Scan's Findings}
\description{
  \code{print} tells the findings in sentences, \code{summary} counts them, and \code{plot} draws
  when the outliers came or which columns are suspect.
}
\usage{
\method{plot}{astray_result}(x, which = c("timeline", "suspects"), main = NULL, ...)
\method{print}{astray_result}(x, ...)
\method{summary}{astray_result}(object, ...)
\method{print}{summary.astray_result}(x, n = 10, ...)
}
\arguments{
  \item{x, object}{A result of \code{\link{astray_scan}} or \code{\link{astray_score}}, or its
    summary.}
  \item{which}{\code{"timeline"} draws each outlier's score, coloured by its suspect, and the other
    rows in grey if the scan had \code{all_rows = TRUE}. \code{"suspects"} draws the outlier rows of
    the 15 main suspects, by level.}
  \item{main}{The title; by default, the table's name.}
  \item{n}{The most rows to print of each table.}
  \item{...}{For \code{plot}, graphical parameters. The timeline's \code{xlim} zooms in on times or
    rows.}
}
\value{
  \code{summary} returns a list with the rows at each level (\code{levels}), the columns in each
  role (\code{roles}), and short data frames of \code{faults}, \code{causes} and \code{health}. The
  others return \code{x}, invisibly.
}
\examples{
flowers <- iris
flowers$Petal.Length[c(20, 75)] <- c(4.5, 1.2)
scan <- astray_scan(flowers, by = "Species", all_rows = TRUE)
summary(scan)
plot(scan)
plot(scan, "suspects")
}
