\name{astray_scan}
\alias{astray_scan}
\alias{astray}
\alias{astray-package}
\title{Find the Outliers in a Sensor Table}
\description{
  Screens each column for values that stand apart, and each row for readings that do not fit
  together. Names the suspect sensor, groups outliers into events and faults, and looks for the
  conditions under which each fault happens.
}
\usage{
astray_scan(x, ..., all_rows = FALSE, expected = NULL, report = NULL, json = NULL)
}
\arguments{
  \item{x}{A data frame, a matrix, or the paths of files that make one table: delimited text
    (plain, gzip or zstd) or xlsx. Files are streamed, and numbers in memory are not copied.}
  \item{...}{Named options, such as \code{ignore = c("setpoint_*", "scrap")} or
    \code{where = "state==RUN"}; see \code{\link{astray_options}}.}
  \item{all_rows}{Keep the verdict on every row, as \code{rows}?}
  \item{expected}{Numbers of rows, outliers or not, whose expected values are wanted.}
  \item{report}{A path for the findings and their charts, as one HTML page.}
  \item{json}{A path for the findings as JSON.}
}
\details{
  Columns may hold numbers, logicals, factors, strings, \code{Date}, \code{POSIXct} or
  \code{difftime}. Strings are understood as they would be in a file. \code{NA}, \code{NaN} and
  infinities are missing cells.

  Times are told on the clock of the time column's zone. The result has a data frame's times in
  their own class and zone; a file's are as written there, marked as UTC.

  A failure is a condition of class \code{astray_error}, and also of one of
  \code{astray_bad_input}, \code{astray_bad_usage}, \code{astray_io_failure} and
  \code{astray_no_memory}. A warning has class \code{astray_warning}.
}
\value{
  An \code{astray_result}, with \code{print}, \code{summary} and
  \code{\link[=plot.astray_result]{plot}} methods. It is a plain list, mostly of data frames, and
  can be saved or returned from a parallel worker.
  \item{outliers}{Each outlier's \code{row} and \code{time}; its \code{score} (larger is more
    outlying), squared Mahalanobis distance \code{d2} and \code{p_value}; its \code{level}
    (\code{attribute} for an odd value in one column, \code{system} for the row as a whole, or
    \code{both}); and the suspect column (\code{cause}), with its \code{value} and the
    \code{expected} one. If there are several operating modes, also its \code{mode}.}
  \item{rows}{With \code{all_rows}, the same for every row that was analysed.}
  \item{expected}{With \code{expected}, what the other columns imply for each sensor in those rows.}
  \item{columns}{As from \code{\link{astray_columns}}.}
  \item{events}{Runs of outliers that are close in time, with their suspects and their fault.}
  \item{faults}{Events with the same suspects and direction, the most serious first.}
  \item{rules}{When a fault, any outlier or the \code{target} happens. \code{condition} is R code,
    and \code{conditions} has its parts.
    A rule shows what goes together; it does not prove a cause.}
  \item{drivers}{What goes with the \code{target}, the strongest first, with each delay and share.}
  \item{batches, batch_faults}{With the option \code{batch}, every batch with its score and cause,
    and the groups of unusual batches that are alike.}
  \item{causes}{The suspect columns, with the rows that each is blamed for.}
  \item{health}{Stuck, dead and patchy sensors, missing-value codes, and trouble with the clock.}
  \item{period}{The first and last of the rows that were analysed, and of their times.}
  \item{text}{What \code{print} shows.}
  \item{findings}{All that the JSON has, as nested lists.}
}
\seealso{\code{\link{astray_fit}}, to judge new rows against a good period.}
\examples{
set.seed(1)
load <- rnorm(5000)
pump <- data.frame(
  time = as.POSIXct("2026-03-02", "UTC") + 60 * seq_along(load),
  speed = 1450 + 40 * load + rnorm(5000),
  flow = 80 + 6 * load + rnorm(5000, sd = 0.3),
  current = 20 + 2 * load + rnorm(5000, sd = 0.1),
  oil_temp = rnorm(5000, 55, 2)
)
hot <- pump$oil_temp > 59
pump$current[hot] <- pump$current[hot] + 1.5

scan <- astray_scan(pump, report = tempfile(fileext = ".html"))
scan
head(scan$outliers)
scan$rules$condition
}
