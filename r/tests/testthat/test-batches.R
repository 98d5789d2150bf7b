test_that("batches come as a data frame", {
  set.seed(1)
  x <- data.frame(lot = rep(1:30, each = 24), heat = sin(1:24 / 4) + rnorm(720, sd = 0.05))
  x$flow <- rnorm(720)
  x$heat[x$lot == 17] <- x$heat[x$lot == 17] + 0.3
  result <- astray_scan(x, batch = "lot")
  expect_equal(nrow(result$batches), 30)
  expect_equal(result$batches$batch[result$batches$outlier], "17")
  expect_equal(result$batch_faults$cause, "heat")
})
