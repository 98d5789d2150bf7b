# The library has no database of zones: it is told how the clocks of the table's zone change.

seconds_in_day <- 86400

time_zone <- function(times) {
  c(attr(times, "tzone"), "")[[1]]
}

is_moment <- function(cells) {
  inherits(cells, "POSIXt")
}

# The zone of a data frame's times: that of column `time`, or else the first. NULL if it has none.
table_zone <- function(x, time = NULL) {
  if (!is.data.frame(x)) return(NULL)
  named <- if (length(time) == 1 && time %in% names(x)) .subset(x, time)
  times <- Find(is_moment, c(named, unclass(x)))
  if (!is.null(times)) time_zone(times)
}

# How far east of UTC the zone's clocks are at these seconds since 1970.
utc_offsets <- function(seconds, zone) {
  whole <- floor(seconds)
  local <- as.POSIXlt(.POSIXct(whole, zone))
  as.numeric(as.Date(local)) * seconds_in_day + local$hour * 3600 + local$min * 60 + local$sec -
    whole
}

# The changes that bear on the table's times: a matrix with the time and offset of each in a column.
clock_changes <- function(x, zone) {
  if (is.null(zone) || zone == "UTC") return(NULL)
  # Zones change their offset only on a quarter of an hour, and looking one up is slow.
  quarters <- lapply(Filter(is_moment, unclass(x)), function(times) {
    unique(floor(as.numeric(times) / 900) * 900)
  })
  quarters <- sort(unlist(quarters, use.names = FALSE))
  offsets <- utc_offsets(quarters[is.finite(quarters)], zone)
  firsts <- which(diff(c(Inf, offsets)) != 0)
  rbind(quarters[is.finite(quarters)][firsts], offsets[firsts])
}

# The way back: a function from the library's seconds to times of the table's class and zone.
clock_of <- function(x, answer) {
  if (answer$time_is_number) return(nan_to_na)
  column <- if (is.data.frame(x)) match(answer$names[answer$time_column], names(x))
  times <- if (isTRUE(column > 0)) frame_cells(x, column)
  function(seconds) {
    seconds <- nan_to_na(seconds)
    if (is_moment(times)) {
      .POSIXct(seconds, attr(times, "tzone"))
    } else if (inherits(times, "Date") && all(seconds %% seconds_in_day == 0, na.rm = TRUE)) {
      # It was not joined to a time of day.
      structure(as.vector(seconds / seconds_in_day, typeof(times)), class = class(times))
    } else {
      .POSIXct(seconds, "UTC")
    }
  }
}
