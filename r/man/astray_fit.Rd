\name{astray_fit}
\alias{astray_fit}
\alias{astray_score}
\alias{predict.astray_model}
\alias{print.astray_model}
\alias{read_model}
\alias{write_model}
\title{Learn Normal Operation, and Judge New Rows}
\description{
  \code{astray_fit} learns from a period that is known to be good. \code{predict} gives a verdict on
  each new row, and \code{astray_score} also finds their events, faults and rules.
}
\usage{
astray_fit(x, ...)
\method{predict}{astray_model}(object, newdata, ...)
astray_score(model, x, ..., all_rows = FALSE, expected = NULL, report = NULL, json = NULL)
write_model(model, path, force = FALSE)
read_model(path)
}
\arguments{
  \item{x, newdata}{A data frame, a matrix or paths, as for \code{\link{astray_scan}}. Columns are
    matched to the model's by name.}
  \item{...}{Named options; see \code{\link{astray_options}}. \code{alpha} is the share of normal
    rows that are flagged by chance.}
  \item{object, model}{A model.}
  \item{all_rows, expected, report, json}{As for \code{\link{astray_scan}}.}
  \item{path}{A model file, which the \command{astray} command and the Python package also use.}
  \item{force}{Replace a file even if it is not a model?}
}
\details{
  A verdict depends on the model, the row and, for rows in time order, the rows before it in the
  same call.
}
\value{
  \code{astray_fit} and \code{read_model} return an \code{astray_model}: a plain list, which
  \code{\link{saveRDS}} can keep, with the \code{columns} that it needs, the \code{limit} on the
  score, and the text of its file (\code{json}).

  \code{predict} returns a data frame like a scan's \code{outliers}, with every row.
  \code{astray_score} returns what \code{\link{astray_scan}} does.
}
\examples{
model <- astray_fit(faithful)
model
predict(model, data.frame(eruptions = c(4.4, 9), waiting = c(80, 50)))

path <- tempfile(fileext = ".json")
write_model(model, path)
read_model(path)$columns
}
