spike_row <- 101L
break_row <- 301L

# Two sensors that move together and one that does not, with one fault of each level.
machine <- function(rows = 600, start = as.POSIXct("2026-01-05", "UTC"), step = 1, faults = TRUE) {
  withr::local_seed(1)
  load <- rnorm(rows)
  log <- data.frame(
    time = start + step * seq_len(rows),
    speed = round(100 + 10 * load, 3),
    current = round(20 + 2 * load + rnorm(rows, sd = 0.05), 3),
    temp = round(rnorm(rows, 60), 3)
  )
  if (faults) {
    log$temp[spike_row] <- 160
    log[break_row, c("speed", "current")] <- c(110, 18)
  }
  log
}

# Its current is too high whenever it runs hot on recipe B.
machine_with_rule <- function(rows = 6000) {
  log <- machine(rows, faults = FALSE)
  log$recipe <- factor(rep(c("A", "B"), each = 50, length.out = rows))
  log$faulty <- log$temp > 61.3 & log$recipe == "B"
  log$current <- log$current + log$faulty
  log$flow <- round(log$speed / 2 + withr::with_seed(2, rnorm(rows, sd = 0.1)), 3)
  log
}

as_file <- function(table, envir = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".csv", .local_envir = envir)
  write.csv(table, path, row.names = FALSE, na = "", fileEncoding = "UTF-8")
  path
}

role_of <- function(table, name) {
  columns <- astray_columns(table)
  columns$role[columns$name == name]
}
