# Records tests and average effects from car, lmtest, emmeans and marginaleffects, on the synthetic table.
# Run from test/reference: Rscript record/claims.R
source("record/write.R")
library(splines)
invisible(Sys.setlocale("LC_COLLATE", "C"))
table <- read.csv("fixtures/synthetic.csv", check.names = FALSE, encoding = "UTF-8")

fitted_with <- function(formula, options) {
  table$weight <- if (is.null(options$weights)) 1 else table[[options$weights]]
  model <- do.call(lm, list(as.formula(formula), table, weights = quote(weight)))
  found <- list(model = model, covariance = vcov(model), df = model$df.residual)
  if (!is.null(options$se)) found$covariance <- sandwich::vcovHC(model, type = toupper(options$se))
  if (!is.null(options$cluster)) {
    found$covariance <- sandwich::vcovCL(model, cluster = table[[options$cluster]], type = "HC1")
    found$df <- length(unique(table[[options$cluster]])) - 1
  }
  found
}

test <- function(formula, hypothesis, restrictions = strsplit(hypothesis, ", ")[[1]], ...) {
  fit <- fitted_with(formula, list(...))
  wald <- car::linearHypothesis(fit$model, restrictions, vcov. = fit$covariance, test = "F")
  single <- if (wald$Df[2] == 1) list(estimate = c(attr(wald, "value")), stdError = sqrt(c(attr(wald, "vcov"))))
  answer <- c(list(fStatistic = wald$F[2], df = wald$Df[2], pValue = pf(wald$F[2], wald$Df[2], fit$df, lower.tail = FALSE)), single)
  c(list(formula = formula, hypothesis = hypothesis, answer = answer), Filter(length, list(options = list(...))))
}

compare <- function(smaller, larger, ...) {
  fits <- lapply(c(smaller, larger), fitted_with, list(...))
  wald <- lmtest::waldtest(fits[[1]]$model, fits[[2]]$model, vcov = fits[[2]]$covariance)
  answer <- list(statistic = wald$F[2], df = wald$Df[2], pValue = pf(wald$F[2], wald$Df[2], fits[[2]]$df, lower.tail = FALSE))
  list(smaller = smaller, larger = larger, options = list(...), answer = answer)
}

effects <- function(formula, variable, by = NULL, ...) {
  fit <- fitted_with(formula, list(...))
  # An effect is linear in the coefficients, so a long step in them is exact.
  found <- marginaleffects::avg_slopes(fit$model, variables = variable, by = if (is.null(by)) TRUE else by,
    vcov = fit$covariance, newdata = table, eps = 1e-4, numderiv = list("fdcenter", eps = 1))
  level <- ifelse(found$contrast == "dY/dX", "", sub(" - .*", "", found$contrast))
  answers <- lapply(seq_len(nrow(found)), function(row) list(term = paste0(variable, level[row]),
    at = if (is.null(by)) setNames(list(), character()) else setNames(list(as.character(found[[by]][row])), by),
    estimate = found$estimate[row], stdError = found$std.error[row]))
  c(list(formula = formula, answers = answers), Filter(length, list(options = list(...))))
}

trends <- function(formula, variable, by) {
  found <- as.data.frame(emmeans::emtrends(fitted_with(formula, list())$model, by, var = variable, data = table))
  list(formula = formula, answers = lapply(seq_len(nrow(found)), function(row) list(term = variable,
    at = setNames(list(as.character(found[row, 1])), by), estimate = found[row, 2], stdError = found$SE[row],
    confLow = found$lower.CL[row], confHigh = found$upper.CL[row])))
}

levels_of <- function(name) paste0(name, sort(unique(table[[name]]))[-1])
write_fixture("claims", digits = 12, list(
  tests = list(
    test("y ~ a + b + c", "a = b"), test("y ~ a + b + c", "a = 0, 2 * b + c = 1", se = "hc3"),
    test("y ~ a + b + g", "g", levels_of("g"), weights = "w"), test("y ~ a + b + g", "a - b = 2", cluster = "site"),
    test("y ~ a * g", "a:g", paste0("a:", levels_of("g")), se = "hc1")),
  comparisons = list(compare("y ~ a", "y ~ a * g", se = "hc3"), compare("y ~ a", "y ~ a + b + c", cluster = "site")),
  effects = list(
    effects("y ~ a * b + I(a^2)", "a"), effects("y ~ log(pos) * g + b", "pos", se = "hc1"),
    effects("y ~ log(pos) * g + b", "pos", "g"), effects("y ~ log(pos) * g + b", "g", weights = "w"),
    effects("y ~ a * g + a * h + a:b", "a", "h", weights = "w"), effects("y ~ a * g + a * h + a:b", "a", "g"),
    effects("y ~ g * h + a", "g"), effects("y ~ g * h + a", "g", "h", cluster = "site"),
    effects("y ~ ns(c, df = 3) * flag", "c", "flag"), effects("y ~ I(a / pos) + b", "pos"),
    trends("y ~ a * g + h", "a", "g"))))
