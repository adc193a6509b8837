# Draws a synthetic panel and records fixest on it. Run from test/reference: Rscript record/panels.R
source("record/write.R")
library(fixest)
setFixest_notes(FALSE)
set.seed(14)

# Unbalanced, with singletons. Firms lie in regions, and no worker of one island meets a plant of another.
n <- 420
worker <- floor(110 * runif(n)^1.4) + 1
number <- floor(24 * runif(n)^1.3) + 1
table <- data.frame(
  worker, firm = sprintf("f%02d", number), year = sample(2001:2006, n, TRUE), region = sprintf("r%d", number %% 7),
  plant = sprintf("p%d-%d", worker %% 3, sample(6, n, TRUE)), team = sprintf("t%02d", worker %/% 6),
  g = sample(c("a", "b", "c"), n, TRUE), w = round(exp(rnorm(n)), 2),
  x = round(rnorm(n) + sin(worker) + number / 10, 3), v = round(1000 + 50 * rnorm(n), 1),
  z1 = round(rnorm(n), 3), z2 = round(rnorm(n), 3), z3 = round(rnorm(n), 3)
)
shock <- rnorm(n)
table$p <- with(table, round(z1 + 0.6 * z2 + 0.3 * x + shock + cos(number) + rnorm(n), 3))
table$q <- with(table, round(z3 - 0.7 * z2 + 0.5 * shock + rnorm(n), 3))
table$y <- with(table, round(2 * x - v / 100 + p - q + cos(worker) + sqrt(number) + (year %% 3) + shock * (1 + abs(z1)), 3))
table$x[c(17, 201)] <- NA
table$firm[33] <- NA
write.csv(table, "fixtures/synthetic-panel.csv", row.names = FALSE, quote = FALSE)

model <- function(formula, ...) list(formula = formula, options = list(...))
each_error <- function(formula, clusters, ...) {
  c(list(model(formula, ...), model(formula, se = "hc1", ...)), lapply(clusters, \(by) model(formula, cluster = by, ...)))
}
models <- c(
  each_error("y ~ x + v | worker", c("worker", "team", "year", "worker + year")),
  each_error("y ~ x + v | worker + firm", c("worker", "region", "worker + firm", "g")),
  each_error("y ~ x + v | firm + worker + year", c("firm", "team + region", "worker + firm + year"), weights = "w"),
  each_error("y ~ x * g | firm^year", c("firm", "firm^year")),
  each_error("y ~ x + i(year, v, ref = 2003) | worker + year", "worker", weights = "w"),
  each_error("y ~ x | worker + plant", c()),
  each_error("y ~ x | firm + region", c()),
  each_error("y ~ x | p ~ z1 + z2", c("firm", "firm + worker")),
  each_error("y ~ x | worker + firm | p ~ z1 + z2", c("worker", "worker + firm"), weights = "w"),
  each_error("y ~ x | firm | p + q ~ z1 + z2 + z3", "firm"),
  each_error("y ~ 1 | year | p ~ z1", "firm")
)

# By default fixest stops at about six digits, and counts one connected set however many there are. K.exact counts
# them, but then it no longer leaves out the effects that are nested in clusters.
estimate <- function(case, ...) {
  weights <- if (is.null(case$options$weights)) list() else list(weights = ~w)
  rules <- ssc(K.exact = is.null(case$options$cluster))
  do.call(feols, c(list(as.formula(case$formula), table, ssc = rules, fixef.tol = 1e-11, ...), weights))
}

record <- function(case) {
  options <- case$options
  vcov <- if (!is.null(options$cluster)) reformulate(options$cluster) else if (is.null(options$se)) "iid" else "hetero"
  fit <- estimate(case, vcov = vcov)
  figures <- coeftable(fit)
  result <- list(n = nobs(fit), coefficients = lapply(rownames(figures), \(term) list(
    term = sub("^fit_", "", term), estimate = figures[term, 1], stdError = figures[term, 2], pValue = figures[term, 4]
  )))
  instrumented <- !is.null(fit$iv_first_stage)
  # With instruments, fixest gives the R² of the second stage, not of the residuals y − Xβ.
  if (!instrumented) result$rSquared <- unname(r2(fit, "r2"))
  if (!is.null(fit$fixef_vars)) {
    result$absorbed <- lapply(fit$fixef_vars, \(term) list(term = term, levels = unname(fit$fixef_sizes[term])))
    if (!instrumented) result$withinRSquared <- unname(r2(fit, "wr2"))
  }
  if (instrumented) {
    walds <- fitstat(fit, "ivwald1")
    result$firstStage <- unname(lapply(walds, \(test) list(fStatistic = test$stat)))
  }
  c(case[c("formula", if (length(options) > 0) "options")], list(result = result))
}

effects_of <- function(case) {
  fit <- estimate(case)
  c(case[c("formula", if (length(case$options) > 0) "options")], list(effects = lapply(fixef(fit, notes = FALSE), as.list)))
}
effects <- list(
  model("y ~ x + v | firm"), model("y ~ x | worker + plant", weights = "w"), model("y ~ x + v | year + firm + g"),
  model("y ~ x | firm + year | p ~ z1")
)

write_fixture("panels", list(models = lapply(models, record), effects = lapply(effects, effects_of)), digits = 12)
