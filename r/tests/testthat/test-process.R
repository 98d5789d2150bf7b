test_that("results and models come back whole from forked workers", {
  tables <- list(machine(), machine(6000))
  work <- function(table) list(astray_scan(table, threads = 2)$outliers, astray_fit(table))
  here <- lapply(tables, work)
  expect_identical(parallel::mclapply(tables, work, mc.cores = 2), here)
})

# The library waits on a named pipe, so the interrupt is sure to come while it is at work.
test_that("an interrupt stops a scan, and leaves nothing open", {
  table <- as_file(machine())
  pipe <- withr::local_tempfile()
  system2("mkfifo", shQuote(pipe))
  report <- withr::local_tempfile()
  open_files <- function() length(dir("/proc/self/fd"))
  before <- open_files()
  feed <- sprintf("{ kill -INT %d; cat %s; } > %s", Sys.getpid(), shQuote(table), shQuote(pipe))
  system(feed, wait = FALSE)
  outcome <- tryCatch(astray_scan(pipe, report = report), interrupt = function(cause) "stopped")
  expect_identical(outcome, "stopped")
  expect_false(file.exists(report))
  expect_identical(open_files(), before)
  expect_identical(nrow(astray_scan(table)$outliers), 2L)
})

test_that("a failure after the scan leaves nothing open", {
  skip_if_not(file.exists("/dev/full"))
  table <- as_file(machine())
  before <- length(dir("/proc/self/fd"))
  expect_error(astray_scan(table, json = "/dev/full"), class = "astray_io_failure")
  expect_identical(length(dir("/proc/self/fd")), before)
})
