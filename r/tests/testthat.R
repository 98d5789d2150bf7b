library(testthat)
library(astray)

test_check("astray")
