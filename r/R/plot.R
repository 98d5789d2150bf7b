plot.astray_result <- function(x, which = c("timeline", "suspects"), main = NULL, ...) {
  draw <- switch(match.arg(which), timeline = plot_timeline, suspects = plot_suspects)
  draw(x, ...)
  graphics::title(if (is.null(main)) x$findings$name else main, adj = 0, line = 2.7)
  invisible(x)
}

# From Okabe and Ito's palette, which readers who are colour-blind can tell apart.
suspect_colours <- c("#D55E00", "#0072B2", "#009E73", "#CC79A7")
other_colour <- "grey35"
normal_colour <- "grey82"
grid_colour <- "grey93"

with_commas <- function(x) {
  format(x, big.mark = ",", scientific = FALSE, trim = TRUE)
}

# In the middle, since long tags tend to start alike.
shorten <- function(names) {
  sub("^(.{10}).{4,}(.{18})$", "\\1...\\2", names)
}

note <- function(text, ...) {
  graphics::mtext(text, ..., cex = 0.9 * graphics::par("cex"), col = other_colour)
}

# The columns that are the suspect in most rows, with their counts.
suspect_counts <- function(result) {
  sort(c(table(result$outliers$cause)), decreasing = TRUE)
}

# ---- Timeline ----

plot_timeline <- function(result, xlim = NULL, xlab = NULL, ylab = "Score", ...) {
  span <- c(result$period$start, result$period$end)
  timed <- !anyNA(span)
  if (!timed) span <- c(result$period$first_row, result$period$last_row)
  place <- function(rows) as.numeric(if (timed) rows$time else rows$row)
  if (is.null(xlim)) xlim <- range(as.numeric(span), place(result$outliers), na.rm = TRUE)
  if (is.null(xlab)) xlab <- if (timed) result$findings$input$time_column else "Row"
  outliers <- result$outliers
  limit <- result$findings$model$limit_score
  top <- max(outliers$score, 1.5 * limit, 5, na.rm = TRUE)

  graphics::plot(NULL,
    xlim = as.numeric(xlim), ylim = c(0, 1.04 * height(top)), yaxs = "i",
    axes = FALSE, xlab = xlab, ylab = ylab, ...
  )
  draw_axes(span, top)
  if (!is.null(result$rows)) {
    normal <- !result$rows$outlier
    draw_needles(place(result$rows)[normal], result$rows$score[normal], normal_colour, dots = FALSE)
  }
  graphics::abline(h = height(limit), lty = 2, col = other_colour)
  note("limit", side = 4, line = 0.2, at = height(limit), las = 1)
  draw_outliers(place(outliers), result)
}

# Scores run from about 0 to thousands, so the scale is linear near 0 and logarithmic beyond.
height <- function(score) {
  asinh(pmax(score, 0) / 2)
}

draw_axes <- function(span, top) {
  ticks <- c(0, outer(c(2, 5, 10), 10^(0:ceiling(log10(top)))))
  if (top > 1000) ticks <- c(0, 10^(1:ceiling(log10(top))))
  graphics::abline(h = height(ticks), col = grid_colour)
  graphics::axis(2, height(ticks), with_commas(ticks), las = 1, tick = FALSE, line = -0.6)
  shown <- graphics::par("usr")[1:2]
  if (is.numeric(span)) {
    at <- pretty(shown)
    labels <- with_commas(at)
  } else {
    attributes(shown) <- attributes(span)
    at <- pretty(shown, n = 8)
    labels <- attr(at, "labels")
  }
  graphics::axis(1, as.numeric(at), labels, lwd = 0, lwd.ticks = 1, col.ticks = other_colour)
  graphics::abline(h = 0, col = other_colour)
}

# Of the rows that would be drawn on one spot, only one is, so any number draws quickly.
draw_needles <- function(at, score, colour, dots = TRUE) {
  spots <- 2000
  frame <- graphics::par("usr")
  tops <- height(replace(score, is.na(score), 0))
  spot <- round((at - frame[1]) / (frame[2] - frame[1]) * spots)
  by_height <- order(tops, decreasing = TRUE)
  tallest <- by_height[!duplicated(spot[by_height])]
  stems <- if (dots) grDevices::adjustcolor(colour, 0.25) else colour
  if (length(at) > 0) graphics::segments(at[tallest], 0, y1 = tops[tallest], col = stems)
  if (dots) {
    kept <- !duplicated(spot * spots + round(tops / frame[4] * spots / 4))
    graphics::points(at[kept], tops[kept], pch = 16, cex = 0.6, col = colour)
  }
}

draw_outliers <- function(at, result) {
  outliers <- result$outliers
  if (nrow(outliers) == 0) {
    note("No outliers", line = 0.6, adj = 0)
    return()
  }
  counts <- utils::head(suspect_counts(result), length(suspect_colours))
  # A colour is for a suspect that stands out, and not for one of many with a spike or two.
  counts <- counts[counts >= 0.03 * nrow(outliers)]
  group <- match(outliers$cause, names(counts), nomatch = length(counts) + 1)
  colours <- c(suspect_colours[seq_along(counts)], other_colour)
  groups <- sort(unique(group))
  for (k in rev(groups)) draw_needles(at[group == k], outliers$score[group == k], colours[k])

  names <- c(shorten(names(counts)), if (length(counts) > 0) "others" else "outliers")
  draw_key(sprintf("%s (%s)", names[groups], with_commas(c(table(group)))), colours[groups], 16)
}

# In one line above the plot, made smaller if it would not fit.
draw_key <- function(labels, colours, symbol) {
  frame <- graphics::par("usr")
  widths <- graphics::strwidth(paste0(labels, "m"))
  needed <- sum(widths) + length(labels) * graphics::strwidth("mmm")
  size <- min(0.9, (frame[2] - frame[1]) / needed)
  graphics::legend(frame[1], frame[4], labels,
    col = colours, pch = symbol, cex = size, pt.cex = 1.2, text.width = widths * size,
    horiz = TRUE, yjust = 0, bty = "n", xpd = TRUE
  )
}

# ---- Suspects ----

plot_suspects <- function(result, n = 15, xlab = "Outlier rows", ...) {
  suspects <- names(utils::head(suspect_counts(result), n))
  if (length(suspects) == 0) {
    graphics::plot.new()
    graphics::text(0.5, 0.5, "No outliers", col = other_colour)
    return()
  }
  outliers <- result$outliers
  counts <- table(outliers$level, factor(outliers$cause, rev(suspects)))
  counts <- counts[c("system", "both", "attribute"), , drop = FALSE]
  colours <- c("#0072B2", "#56B4E9", "#E69F00")
  labels <- shorten(rev(suspects))

  margins <- graphics::par("mai")
  margins[2] <- max(graphics::strwidth(labels, "inches")) + 0.4
  before <- graphics::par(mai = margins)
  on.exit(graphics::par(before))
  totals <- colSums(counts)
  # A few suspects get bars of the usual thickness, at the top.
  slots <- 1.2 * c(min(length(suspects) - 8, 0), length(suspects))
  at <- graphics::barplot(counts,
    names.arg = labels, horiz = TRUE, las = 1, col = colours, border = NA, axes = FALSE,
    xlim = c(0, 1.12 * max(totals)), ylim = slots, xlab = xlab, ...
  )
  ticks <- unique(floor(graphics::axTicks(1)))
  graphics::axis(1, ticks, with_commas(ticks), col = other_colour)
  graphics::text(totals, at, with_commas(totals), pos = 4, cex = 0.85, col = other_colour)
  draw_key(c("across columns", "both", "in its own column"), colours, 15)
}
