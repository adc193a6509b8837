# Records fixest on two-way clusters whose covariance has negative eigenvalues. Run from test/reference: Rscript record/repair.R
source("record/write.R")
library(fixest)
setFixest_notes(FALSE)

# A synthetic table with three clusters in each way. The predictors' sizes differ, as the repair depends on units.
draw <- function(seed, n = 36) {
  set.seed(seed)
  table <- data.frame(
    firm = rep(1:3, length.out = n), year = rep(1:3, each = n / 3), w = round(runif(n, 0.5, 2), 2),
    x = round(rnorm(n), 2), v = round(1000 + 600 * rnorm(n)), z = round(rnorm(n), 2)
  )
  table$p <- round(2 * table$z + rnorm(n), 2)
  table$y <- round(table$x + table$p + rnorm(n), 2)
  table
}

# The first table on which the covariance needs the repair.
record <- function(formula, weighted = FALSE) {
  for (seed in 1:200) {
    table <- draw(seed)
    fit <- feols(as.formula(formula), table, weights = if (weighted) ~w, fixef.tol = 1e-11)
    covariance <- function(repairs) suppressWarnings(vcov(fit, ~ firm + year, vcov_fix = repairs))
    if (min(eigen(covariance(FALSE))$values) >= 0) next
    matrix <- covariance(TRUE)
    return(list(
      formula = formula, weighted = weighted, table = as.list(table),
      terms = I(sub("^fit_", "", rownames(matrix))), matrix = lapply(seq_len(nrow(matrix)), \(row) I(unname(matrix[row, ])))
    ))
  }
}

cases <- list(
  record("y ~ 0 + x"), record("y ~ x | firm"), record("y ~ x"), record("y ~ x + v + z + p"),
  record("y ~ x + v + z | firm + year", TRUE), record("y ~ x + v | p ~ z")
)
write_fixture("repair", list(cases = cases), digits = 12)
