test_that("a data frame, a matrix and a file agree", {
  log <- machine_with_rule()
  log$shift <- rep(c("early", "late", NA), each = 100, length.out = nrow(log))
  log$cycles <- as.integer(round(log$speed * 7))
  log[c(5, 50), c("speed", "recipe", "faulty", "cycles")] <- NA
  parts <- c("rows", "columns", "events", "faults", "rules", "health")
  scan <- function(x, ...) suppressWarnings(astray_scan(x, ..., all_rows = TRUE))
  expect_identical(scan(log)[parts], scan(as_file(log))[parts])
  expect_identical(astray_columns(log)$missing, c(0L, 2L, 0L, 0L, 2L, 2L, 0L, 2000L, 2L))
  expect_identical(scan(as.matrix(machine()[-1]))[parts], scan(machine()[-1])[parts])
  halves <- c(as_file(log[1:3000, ]), as_file(log[-(1:3000), ]))
  expect_identical(scan(halves)$rows, scan(log)$rows)
})

test_that("matrices may hold integers or text, and lack names", {
  sensors <- round(1000 * unname(as.matrix(machine()[-1])))
  for (mode in c("integer", "character")) {
    storage.mode(sensors) <- mode
    expect_identical(astray_scan(sensors)$outliers$row, c(spike_row, break_row))
  }
})

test_that("the table is not copied", {
  sensors <- matrix(rnorm(4e6), ncol = 40)
  for (table in list(sensors, as.data.frame(sensors))) {
    before <- gc(reset = TRUE)["Vcells", "max used"]
    astray_scan(table)
    expect_lt(gc()["Vcells", "max used"] - before, length(sensors) / 10)
  }
})

test_that("times keep their class and zone, and are told on their own clock", {
  for (zone in c("UTC", "America/St_Johns", "Asia/Kathmandu", "")) {
    log <- machine(start = as.POSIXct("2026-01-05 06:00", zone), step = 60)
    scan <- astray_scan(log)
    expect_identical(scan$outliers$time, log$time[c(spike_row, break_row)])
    expect_identical(scan$events$start, scan$outliers$time)
    expect_identical(scan$findings$input$start, "2026-01-05 06:01:00")
  }
  for (log in list(machine(start = as.Date("2026-01-05")), machine(step = 0.25))) {
    expect_identical(astray_scan(log)$events$end, log$time[c(spike_row, break_row)])
  }
  log$time <- as.POSIXlt(log$time)
  expect_identical(astray_scan(log)$outliers$time[1], as.POSIXct(log$time[spike_row]))
})

test_that("the hour that a clock change repeats is told apart", {
  log <- machine(start = as.POSIXct("2026-10-25 00:00", "Europe/Berlin"), step = 40)
  expect_identical(astray_scan(log, all_rows = TRUE)$rows$time, log$time)
})

test_that("a long table keeps that hour in order, however its readings are sorted", {
  log <- machine(start = as.POSIXct("2026-10-25 00:00", "Europe/Berlin"), step = 40)
  long <- data.frame(time = rep(log$time, each = 3), tag = names(log)[-1], value = c(t(log[-1])))
  for (places in list(seq_len(nrow(long)), order(long$tag), rev(seq_len(nrow(long))))) {
    scan <- astray_scan(long[places, ], all_rows = TRUE)
    expect_identical(scan$rows$time, log$time)
    expect_identical(scan$events$start, log$time[c(spike_row, break_row)])
    expect_identical(sum(scan$columns$missing), 0L)
  }
})

test_that("times may be plain numbers, come in two columns, or repeat in a long table", {
  log <- machine(start = as.POSIXct("2026-01-05", "Asia/Tokyo"))
  counted <- transform(log, time = seq_along(time) / 2)
  expect_identical(astray_scan(counted, time = "time")$events$start, c(50.5, 150.5))
  split <- data.frame(date = as.Date("2026-01-05"), clock = format(log$time, "%T"), log[-1])
  expect_identical(format(astray_scan(split)$outliers$time[1]), "2026-01-05 00:01:41")
  long <- data.frame(
    time = rep(log$time, each = 3), tag = names(log)[-1], value = c(t(log[-1]))
  )
  expect_identical(suppressWarnings(astray_scan(long))$outliers, astray_scan(log)$outliers)
})

test_that("text in any of R's encodings stays itself", {
  name <- "temp \u00b0C"
  log <- machine()
  names(log)[4] <- iconv(name, "UTF-8", "latin1")
  log$line <- rep(c("S\u00fcd", iconv("S\u00fcd", "UTF-8", "latin1"), "Nord"), each = 200)
  scan <- astray_scan(log, where = "line==S\u00fcd")
  expect_identical(scan$findings$rows, 400)
  expect_identical(scan$outliers$cause[1], name)
  expect_identical(scan$events$columns[[1]], name)
  expect_identical(astray_scan(log, ignore = names(log)[4])$outliers$row, break_row)
})

test_that("text that is not valid does not spoil the result", {
  for (encoding in c("unknown", "UTF-8", "bytes")) {
    log <- machine()
    broken <- "temp \xb0C"
    Encoding(broken) <- encoding
    log$line <- rep(c(broken, "b"), each = 300)
    names(log)[4] <- broken
    scan <- astray_scan(log)
    expect_identical(scan$outliers$row, c(spike_row, break_row))
    expect_true(all(validUTF8(c(scan$columns$name, scan$outliers$cause, scan$text))))
  }
})

test_that("names that look like formulas, numbers or NA come back as they were", {
  for (name in c("=A1+B2-TT1", "-temp", "007", "NA", "a \"b\", c", "a | b")) {
    log <- machine()
    names(log)[4] <- name
    expect_identical(astray_scan(log)$events$columns[[1]], name)
  }
})

test_that("other kinds of column are read, or refused by name", {
  log <- machine()
  log$temp <- scale(log$temp)
  log$speed <- as.difftime(log$speed, units = "secs")
  expect_identical(astray_columns(log)$unit[2], "secs")
  expect_identical(astray_scan(log)$outliers$row, c(spike_row, break_row))
  log$cavity <- factor(rep(1:4, 150))
  expect_identical(role_of(log, "cavity"), "category")
  for (cells in list(as.list(1:600), cbind(1:600, 1:600), complex(600))) {
    log$odd <- cells
    expect_error(astray_scan(log), "column 'odd'", class = "astray_bad_input")
  }
})
