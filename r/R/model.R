# A model is the text of its file, so R can save it and send it to other processes.

astray_fit <- function(x, ...) {
  model <- analyse("fit", x, with_name(list(...), x, substitute(x)))
  structure(model, class = "astray_model")
}

astray_score <- function(model, x, ..., all_rows = FALSE, expected = NULL, report = NULL,
                         json = NULL) {
  options <- with_name(list(...), x, substitute(x))
  judge("score", x, options, all_rows, expected, report, json, model_text(model))
}

predict.astray_model <- function(object, newdata, ...) {
  answer <- analyse("score", newdata, list(..., verdicts_only = TRUE),
    verdicts = TRUE, all_rows = TRUE, model = model_text(object)
  )
  verdicts_frame(answer, clock_of(newdata, answer))
}

print.astray_model <- function(x, ...) {
  cat(x$summary)
  invisible(x)
}

write_model <- function(model, path, force = FALSE) {
  path <- as_path(path, "path")
  .Call(c_save_model, list(model = model_text(model), path = path, force = isTRUE(force)))
  invisible(model)
}

read_model <- function(path) {
  structure(.Call(c_load_model, list(path = as_path(path, "path"))), class = "astray_model")
}

model_text <- function(model) {
  if (!inherits(model, "astray_model")) {
    fail("bad_usage", "the model must come from astray_fit() or read_model()")
  }
  model$json
}
