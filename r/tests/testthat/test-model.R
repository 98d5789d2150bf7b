test_that("a model judges new rows, matching columns by name", {
  model <- astray_fit(machine(3000, faults = FALSE), alpha = 1e-6)
  expect_output(print(model), "3,000 rows")
  expect_setequal(model$columns, c("speed", "current", "temp"))
  log <- machine(3000)[1:600, ]
  rows <- predict(model, log[4:1])
  expect_identical(rows$time, log$time)
  expect_true(all(rows$outlier[c(spike_row, break_row)]))
  expect_identical(rows$cause[spike_row], "temp")
  expect_identical(predict(model, as_file(log)), rows)
  expect_identical(astray_score(model, log, all_rows = TRUE)$rows, rows)
  expect_identical(predict(model, log[1, ]), rows[1, ])
  expect_error(predict(model, log[-2]), "speed", class = "astray_error")
})

test_that("a model survives saveRDS() and its own file", {
  model <- astray_fit(machine(faults = FALSE))
  path <- withr::local_tempfile()
  saveRDS(model, path)
  expect_identical(predict(readRDS(path), machine()), predict(model, machine()))
  unlink(path)
  write_model(model, path)
  expect_identical(read_model(path)$json, model$json)
  expect_identical(predict(read_model(path), machine()), predict(model, machine()))
})

test_that("what is no model is refused", {
  expect_error(read_model(as_file(machine())), class = "astray_bad_input")
  expect_error(astray_score(list(), machine()), "astray_fit")
  model <- astray_fit(machine())
  model$json <- substr(model$json, 1, 200)
  expect_error(predict(model, machine()), class = "astray_bad_input")
})
