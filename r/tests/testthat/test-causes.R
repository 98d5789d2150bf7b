pump_log <- function(rows = 3000) {
  set.seed(1)
  speed <- rnorm(rows, 100, 10)
  data.frame(speed, current = speed / 5 + rnorm(rows, 0, 0.05), temp = rnorm(rows, 60))
}

test_that("a number's driver is found at its delay", {
  log <- pump_log()
  log$weight <- c(rep(NA, 7), head(log$temp, -7)) + rnorm(nrow(log))
  drivers <- astray_scan(log, target = "weight", sequence = TRUE)$drivers
  expect_equal(drivers$column, "temp")
  expect_equal(drivers$lag_rows, 7)
})

test_that("two tables are compared", {
  log <- pump_log()
  later <- transform(log, temp = temp + 2)
  expect_equal(astray_compare(log, later)$differences$column, "temp")
  expect_output(print(astray_compare(log, log)), "Nothing differs")
})

test_that("a table comes back clean", {
  log <- pump_log()
  log$temp[7] <- 160
  expect_true(is.na(cleaned(log)$temp[7]))
  expect_equal(cleaned(log)[1:6, ], log[1:6, ])
  expect_lt(abs(cleaned(as.matrix(log), fill = TRUE)[7, "temp"] - 60), 1)
})
