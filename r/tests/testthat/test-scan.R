test_that("a scan names the rows and their suspects", {
  log <- machine()
  scan <- astray_scan(log)
  expect_identical(scan$outliers$row, c(spike_row, break_row))
  expect_identical(as.character(scan$outliers$level), c("both", "system"))
  expect_identical(scan$outliers$cause[1], "temp")
  expect_identical(scan$outliers$value[1], 160)
  expect_equal(scan$outliers$expected[1], 60, tolerance = 0.01)
  expect_identical(scan$events$peak_row, c(spike_row, break_row))
  expect_identical(scan$events$columns[[1]], "temp")
  expect_identical(scan$columns$role, c("time", "sensor", "sensor", "sensor"))
  expect_output(print(scan), "log: 600 rows.*2 outlier rows")
  expect_output(print(summary(scan)), "Rows by level")
  expect_identical(scan$findings$version, format(packageVersion("astray")))
})

test_that("any row has expected values", {
  log <- machine()
  scan <- astray_scan(log, expected = c(spike_row, 7, spike_row))
  expect_named(scan$expected, c("speed", "current", "temp"))
  expect_equal(scan$expected$temp[c(1, 3)], c(60, 60), tolerance = 0.02)
  expect_equal(scan$expected$speed[2], log$speed[7], tolerance = 0.02)
  expect_null(astray_scan(log)$expected)
  expect_error(astray_scan(log, expected = 601), "from 1 to 600", class = "astray_bad_usage")
  expect_error(astray_scan(log, expected = 1.5), "row numbers", class = "astray_bad_usage")
})

test_that("the classic method is mahalanobis()", {
  sensors <- as.matrix(machine()[-1])
  rows <- astray_scan(sensors, method = "classic", all_rows = TRUE)$rows
  expected <- unname(mahalanobis(sensors, colMeans(sensors), cov(sensors)))
  expect_equal(rows$d2, expected, tolerance = 1e-6)
  tail <- pbeta(600 * expected / 599^2, 3 / 2, 596 / 2, lower.tail = FALSE)
  expect_equal(rows$p_value, tail, tolerance = 1e-6)
})

test_that("a rule is R code that picks its rows", {
  log <- machine_with_rule()
  names(log)[names(log) == "temp"] <- "oil temp"
  scan <- astray_scan(log, ignore = "faulty")
  expect_gt(mean(eval(str2lang(scan$rules$condition[1]), log) == log$faulty), 0.995)
  expect_setequal(scan$rules$conditions[[1]]$column, c("oil temp", "recipe"))
  expect_identical(scan$faults$direction[1], "high")
  expect_identical(summary(scan)$faults$rule[1], scan$rules$condition[1])
  rules <- astray_scan(log, target = "faulty==TRUE")$rules
  expect_gt(rules$precision[rules$subject == "target"], 0.9)
})

test_that("each row has its mode, if there are several", {
  rows <- astray_scan(iris, by = "Species", all_rows = TRUE)$rows
  expect_true(all(mapply(grepl, iris$Species, rows$mode)))
  expect_false("mode" %in% names(astray_scan(machine())$outliers))
})

test_that("empty data frames keep their columns and types", {
  log <- machine_with_rule()
  log$temp[5000:6000] <- 60
  full <- astray_scan(log, ignore = "faulty")
  clean <- astray_scan(machine(faults = FALSE))
  for (part in c("outliers", "events", "faults", "rules", "health")) {
    expect_gt(nrow(full[[part]]), 0)
    expect_identical(clean[[part]], full[[part]][0, ])
  }
  expect_output(print(summary(clean)), "Columns by role")
})

test_that("the report and the JSON are written, but never over an input", {
  path <- as_file(machine())
  report <- withr::local_tempfile(fileext = ".html")
  json <- withr::local_tempfile(fileext = ".json")
  astray_scan(path, report = report, json = json)
  expect_match(readLines(report, 1), "<!doctype html>", ignore.case = TRUE)
  expect_match(paste(readLines(json), collapse = ""), "\"outliers\": ?2")
  before <- readLines(path)
  expect_error(astray_scan(path, report = path), class = "astray_error")
  expect_identical(readLines(path), before)
})

test_that("options take R's values", {
  log <- machine(start = as.POSIXct("2026-01-05", "Asia/Tokyo"))
  from <- .POSIXct(as.numeric(log$time[200]), "UTC")
  expect_identical(astray_scan(log, from = from, all_rows = TRUE)$rows$row, 200:600)
  expect_identical(astray_scan(log, to = 150, alpha = NULL)$outliers$row, spike_row)
  expect_identical(astray_scan(log, baseline = log$time[c(310, 600)])$outliers$row[1], spike_row)
  gap <- as.difftime(5, units = "mins")
  expect_identical(astray_scan(log, event_gap = gap)$findings$event_gap, 300)
  expect_identical(astray_scan(log, ignore = c("speed", "cur*"))$outliers$row, spike_row)
  expect_identical(astray_scan(log, missing = c(160, -999))$outliers$row, break_row)
  withr::local_options(OutDec = ",")
  expect_equal(astray_scan(log, alpha = 1e-3)$findings$model$limit_p_value, 1e-3)
  expect_true(all(c("event_gap", "threads") %in% astray_options()$name))
  expect_false("method" %in% astray_options("columns")$name)
})

test_that("a choice takes TRUE or FALSE, a size bytes, and a period an open end", {
  log <- machine()
  spelled <- function(...) astray_scan(log, ...)$findings$options[[1]]$value
  expect_identical(spelled(modes = FALSE), "off")
  expect_identical(spelled(modes = TRUE, memory = 2^26), "auto")
  expect_identical(spelled(to = 1e5), "100000")
  expect_identical(spelled(missing = "a,b"), "a\\,b")
  expect_identical(spelled(baseline = c(310, NA)), "310..")
  expect_identical(spelled(baseline = list(NULL, log$time[500])), "..2026-01-05 00:08:20")
  expect_error(spelled(method = FALSE), "cannot be true or false", class = "astray_bad_usage")
  expect_error(spelled(columns = character()), "is empty")
})

test_that("where takes a logical vector", {
  log <- machine()
  log$speed[5] <- NA
  expected <- astray_scan(log, where = "speed>95", all_rows = TRUE)$rows
  expect_identical(astray_scan(log, where = log$speed > 95, all_rows = TRUE)$rows, expected)
  expect_error(astray_scan(log, where = c(TRUE, FALSE)), "length is 2", class = "astray_bad_usage")
})

test_that("the period is that of the rows analysed", {
  log <- machine()
  expect_identical(
    as.list(astray_scan(log, from = 200, to = log$time[500])$period),
    list(first_row = 200L, last_row = 500L, start = log$time[200], end = log$time[500])
  )
})

test_that("failures and warnings are classed conditions", {
  log <- machine()
  expect_error(astray_scan(log, metod = "classic"), "method", class = "astray_bad_usage")
  expect_error(astray_scan(log, "classic"), "needs a name")
  expect_error(astray_scan(log, alpha = NA), "cannot be NA")
  expect_error(astray_scan(log, alpha = 1:2 / 10), "takes one value")
  expect_error(astray_scan(log, quiet = TRUE), "only for the command line")
  expect_error(astray_scan(log, report = TRUE), "must be one path")
  expect_error(astray_scan(log, all_rows = "yes"), "TRUE or FALSE")
  expect_error(astray_scan("no-such-file.csv"), "no-such-file.csv", class = "astray_error")
  expect_error(astray_scan(1:10), "data frame", class = "astray_bad_usage")
  expect_error(astray_scan(log[0, ]), class = "astray_bad_input")
  expect_error(astray_scan(log[0]), "no columns")
  path <- as_file(log)
  cat("1,2,3,4,5,6\n", file = path, append = TRUE)
  expect_warning(astray_scan(path), "line 602", class = "astray_warning")
})

test_that("cut points lie in the gaps", {
  expect_identical(cut_points(c(1:50, 1000)), 525)
  expect_identical(cut_points(c(NA, 1:10, 101:110), gaps = "classic"), 55.5)
  expect_identical(cut_points(seq(0, 10, 0.1), gaps = "classic"), numeric())
  expect_identical(cut_points(1.7e9 + c(1:10, 101:110), gaps = "classic"), 1.7e9 + 55.5)
  expect_identical(cut_points(NA_real_), numeric())
  expect_identical(cut_points(5), numeric())
  expect_error(cut_points(letters), "numeric vector")
})

test_that("a file is refused as an output before the input is read", {
  notes <- withr::local_tempfile(lines = "notes")
  expect_error(astray_scan("absent.csv", report = notes), "not an earlier report")
  expect_error(astray_columns("absent.csv", json = notes), "not an earlier file")
})

test_that("each plot draws, and leaves the device's settings alone", {
  withr::local_pdf(NULL)
  margins <- par("mai")
  tables <- list(
    machine(), machine(faults = FALSE), as.matrix(machine()[-1]),
    machine(start = as.Date("2026-01-05"))
  )
  for (table in tables) {
    scan <- astray_scan(table, all_rows = TRUE)
    expect_silent(plot(scan, "suspects"))
    expect_silent(plot(scan))
    expect_gt(par("usr")[4], height(max(scan$rows$score)))
  }
  expect_identical(par("mai"), margins)
})
