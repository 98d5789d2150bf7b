# Lints the R package. Its names are defined first, so that lintr can check each use of one.
for (path in Sys.glob(c("r/R/*.R", "r/tests/testthat/helper-*.R"))) sys.source(path, globalenv())
calls <- readLines("r/src/calls.c")
entries <- regmatches(calls, regexpr("(?<=SEXP call_)\\w+", calls, perl = TRUE))
for (entry in entries) assign(paste0("c_", entry), NULL)

lints <- lintr::lint_package("r")
print(lints)
quit(status = as.integer(length(lints) > 0))
