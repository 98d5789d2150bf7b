# The library knows no zones: its times are seconds on the table's own clock.

seconds_in_day <- 86400

# Seconds since 1970 on the clock that R shows for these times, as an export would have them.
wall_clock <- function(times) {
  seconds <- as.numeric(times)
  if (inherits(times, "Date")) return(seconds * seconds_in_day)
  if (time_zone(times) == "UTC") return(seconds)
  # Zones change their offset only on a quarter of an hour, and looking one up is slow.
  quarters <- floor(seconds / 900) * 900
  distinct <- unique(quarters)
  local <- as.POSIXlt(.POSIXct(distinct, time_zone(times)))
  shown <- as.numeric(as.Date(local)) * seconds_in_day +
    local$hour * 3600 + local$min * 60 + local$sec
  seconds + (shown - distinct)[match(quarters, distinct)]
}

time_zone <- function(times) {
  c(attr(times, "tzone"), "")[[1]]
}

# The zone of a data frame's times: those of column `time`, or else the first. NULL if it has none.
table_zone <- function(x, time = NULL) {
  if (!is.data.frame(x)) return(NULL)
  columns <- if (length(time) == 1 && time %in% names(x)) .subset(x, time) else unclass(x)
  times <- Find(function(cells) inherits(cells, "POSIXt"), columns)
  if (!is.null(times)) time_zone(times)
}

# The way back: a function from rows, and their seconds, to times of the table's class and zone.
clock_of <- function(x, answer) {
  if (answer$time_is_number) return(function(rows, seconds) nan_to_na(seconds))
  column <- if (is.data.frame(x)) match(answer$names[answer$time_column], names(x))
  times <- if (isTRUE(column > 0)) frame_cells(x, column)
  function(rows, seconds) {
    seconds <- nan_to_na(seconds)
    if (!inherits(times, c("POSIXct", "Date"))) return(.POSIXct(seconds, "UTC"))
    # The table's own cells are right even in the hour that a clock change repeats. They do not
    # serve if a long table was pivoted, or a date was joined to a time of day.
    own <- unname(times[rows])
    if (all(abs(wall_clock(own) - seconds) < 1, na.rm = TRUE)) return(own)
    local <- as.POSIXlt(.POSIXct(seconds, "UTC"))
    zone <- if (inherits(times, "Date")) "UTC" else time_zone(times)
    ISOdatetime(1900 + local$year, 1 + local$mon, local$mday, local$hour, local$min, 0, zone) +
      local$sec
  }
}

# The findings spell a time as a date with or without a time of day, or as a plain number.
text_to_seconds <- function(text) {
  seconds <- as.numeric(as.POSIXct(text, "UTC", format = "%Y-%m-%d %H:%M:%OS"))
  days <- as.numeric(as.Date(text, "%Y-%m-%d"))
  numbers <- suppressWarnings(as.numeric(text))
  pmax(seconds, days * seconds_in_day, numbers, na.rm = TRUE)
}
