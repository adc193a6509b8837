# Records fixest's lags and Newey-West errors, and sandwich's, on synthetic rows. Run from test/reference: Rscript record/time.R
source("record/write.R")
library(fixest)
set.seed(14)

# An unbalanced panel in steps of five years, with gaps inside its units, in shuffled order.
panel <- expand.grid(id = paste0("u", 1:9), t = seq(1900, 1985, 5), stringsAsFactors = FALSE)
panel <- panel[sample(nrow(panel), 135), ]
panel$x <- round(rnorm(135) + panel$t / 50, 3)
panel$w <- round(runif(135, 0.5, 2), 2)
panel$y <- round(panel$x + match(panel$id, sort(unique(panel$id))) + sin(panel$t) + rnorm(135), 3)
series <- data.frame(t = 1:80, x = round(cumsum(rnorm(80)), 3), w = round(runif(80, 0.5, 2), 2))
series$y <- round(series$x + as.numeric(arima.sim(list(ar = 0.6), 80)), 3)

answer <- function(formula, options, table, n) {
  list(formula = formula, options = options, n = n, estimates = I(unname(table[, 1])),
       stdErrors = I(unname(table[, 2])), pValues = I(unname(table[, 4])))
}
in_panel <- function(formula, ...) {
  options <- list(time = "t", panel = "id", ...)
  vcov <- if (is.null(options$se)) "iid" else if (is.null(options$lags)) "NW" else as.formula(sprintf("NW(%d) ~ id + t", options$lags))
  weights <- if (is.null(options$weights)) NULL else ~w
  fit <- feols(as.formula(formula), panel, panel.id = ~ id + t, vcov = vcov, weights = weights, notes = FALSE)
  answer(formula, options, coeftable(fit), nobs(fit))
}
in_series <- function(formula, lags, ...) {
  options <- list(time = "t", se = "newey-west", lags = lags, ...)
  series$w <- if (is.null(options$weights)) 1 else series$w
  fit <- lm(as.formula(formula), series, weights = w)
  vcov <- sandwich::NeweyWest(fit, lag = lags, prewhite = FALSE, adjust = TRUE)
  answer(formula, options, lmtest::coeftest(fit, vcov), nobs(fit))
}
rows <- function(table) lapply(seq_len(nrow(table)), function(row) as.list(table[row, ]))

write_fixture("time", list(
  panel = rows(panel),
  series = rows(series[sample(80), ]),
  panelFits = list(
    in_panel("y ~ l(x)"), in_panel("y ~ x + l(x, 2) + f(x)"), in_panel("d(y) ~ d(x)"), in_panel("y ~ l(y) + x | id"),
    in_panel("y ~ x", se = "newey-west"), in_panel("y ~ x", se = "newey-west", lags = 4),
    in_panel("y ~ x + id", se = "newey-west", lags = 1, weights = "w"),
    in_panel("y ~ x | id", se = "newey-west", lags = 3), in_panel("y ~ x | id + t", se = "newey-west", lags = 3),
    in_panel("y ~ 1 | x ~ w + t", se = "newey-west", lags = 2)
  ),
  seriesFits = list(in_series("y ~ x", 0), in_series("y ~ x + t", 7), in_series("y ~ x", 3, weights = "w"))
), digits = 15)
