# Records lm, sandwich, lmtest and car on the synthetic table. Run from test/reference: Rscript record/lm.R
source("record/write.R")
invisible(Sys.setlocale("LC_COLLATE", "C"))
read <- function(name) {
  table <- read.csv(sprintf("fixtures/%s.csv", name), check.names = FALSE, encoding = "UTF-8")
  table$day <- as.numeric(as.Date(table$day))
  table
}
table <- read("synthetic")
fresh <- read("synthetic-new")

# With these two, R reads each formula as leastsq does.
poly <- function(x, degree) stats::poly(x, degree, raw = TRUE)
factor <- function(x, ref = NULL) if (is.null(ref)) base::factor(x) else relevel(base::factor(x), as.character(ref))
label <- function(names) gsub("`", "", gsub("(factor\\(\\w+), ref = [^)]+", "\\1", names))

model <- function(formula, ..., columns = NULL) list(formula = formula, options = list(...), columns = columns)
models <- list(
  model("y ~ a"), model("y ~ 1"), model("y ~ a + b + c", level = 0.8), model("y ~ 0 + a + b"),
  model("y ~ . - c", columns = c("a", "g", "y", "flag", "c", "floor area")),
  model("y ~ .^2", columns = c("a", "b", "h", "y")),
  model("y ~ g"), model("y ~ a + flag"), model("y ~ 0 + flag + a"), model("y ~ a + g + h - 1"),
  model("y ~ factor(k) + a"), model("y ~ factor(k, ref = 8) + factor(g, ref = \"beta\")"),
  model("y ~ relevel(factor(g), ref = \"alpha\") * a"), model("y ~ day + a"), model("y ~ day * h"),
  model("y ~ a * b"), model("y ~ a:b"), model("y ~ a * g"), model("y ~ a:g"), model("y ~ g + g:a"),
  model("y ~ a + a:g"), model("y ~ 0 + a:g + h"), model("y ~ g * h"), model("y ~ g:h"), model("y ~ 0 + g:h"),
  model("y ~ h + g:h"), model("y ~ a * flag * h"), model("y ~ a:b:h + c"), model("y ~ (a + b + c)^2 - a:c"),
  model("y ~ g * cell"), model("y ~ g + nested + a"), model("y ~ nested + g"), model("y ~ a + b + sum + c"),
  model("y ~ sum + fixed + b + a"), model("y ~ 0 + fixed + a + g"),
  model("log(y) ~ log(pos) + sqrt(c) + exp(b)"), model("sqrt(y) ~ log1p(pos) + log2(c) + log10(k) + abs(a - 5)"),
  model("I(y / c) ~ I(a^2) + I(-b^2 / 2 + 1) + I(2^-pos)"), model("y ~ log(`floor area`):g + k"),
  model("y ~ poly(a, 3) + b"), model("y ~ poly(a, 1)"), model("y ~ 0 + poly(a, 2)"), model("y ~ poly(a, 2) * h"),
  model("y ~ poly(log(pos), 2):flag"), model("y ~ a + poly(a, 2)"), model("y ~ poly(k, 4)"),
  model("y ~ poly(a, 2):b"), model("y ~ 0 + a:b + a:g"),
  model("yGappy ~ a + gappy"), model("y ~ tag + a"), model("y ~ gappy + tag"),
  model("y ~ a + b", weights = "w"), model("y ~ a + g", weights = "w0"), model("y ~ 0 + a", weights = "wGappy"),
  model("y ~ 1", weights = "w"), model("y ~ a + sum + b + h", weights = "w0", level = 0.99),
  model("y ~ a + b", se = "hc0"), model("y ~ a + g", se = "hc1"), model("y ~ a * h", se = "hc2"),
  model("y ~ poly(a, 2) + flag", se = "hc3"), model("y ~ 0 + h + a", se = "hc1"),
  model("yGappy ~ a + b + sum", se = "hc1", weights = "w0"), model("y ~ g * cell", se = "hc3", weights = "w"),
  model("y ~ a + gappy", se = "hc2", weights = "wGappy"),
  model("y ~ a + b", cluster = "site"), model("y ~ a + g", cluster = "siteGappy", level = 0.9),
  model("log(yGappy) ~ poly(a, 2) + b + sum + gappy + tag", cluster = "site", weights = "w0")
)

# Rows of weight 0 are taken out first: sandwich would count them as observations.
fit_model <- function(formula, options = list(), columns = NULL) {
  data <- if (is.null(columns)) table else table[columns]
  weight <- if (is.null(options$weights)) rep(1, nrow(table)) else table[[options$weights]]
  complete <- complete.cases(cbind(get_all_vars(as.formula(formula), data), weight, table[options$cluster]))
  rows <- which(complete & weight > 0)
  fit <- do.call(lm, list(as.formula(formula, globalenv()), data[rows, ], weights = weight[rows]))
  list(fit = fit, rows = rows, dropped = sum(!complete))
}

# Koenker's statistic. With weights, lmtest's own changes with their unit, so this is n·R² of w·e² on the design.
breusch_pagan <- function(fit, x) {
  if (all(weights(fit) == 1) && attr(terms(fit), "intercept") == 1) {
    test <- lmtest::bptest(fit)
    return(unname(c(test$statistic, test$parameter, test$p.value)))
  }
  auxiliary <- lm(weighted.residuals(fit)^2 ~ x)
  statistic <- nobs(fit) * summary(auxiliary)$r.squared
  c(statistic, auxiliary$rank - 1, pchisq(statistic, auxiliary$rank - 1, lower.tail = FALSE))
}

record <- function(case) {
  options <- case$options
  made <- fit_model(case$formula, options, case$columns)
  fit <- made$fit
  brief <- summary(fit)
  kept <- !is.na(coef(fit))
  level <- if (is.null(options$level)) 0.95 else options$level
  df <- fit$df.residual
  covariance <- vcov(fit, complete = FALSE)
  if (!is.null(options$se)) covariance <- sandwich::vcovHC(fit, type = toupper(options$se))
  if (!is.null(options$cluster)) {
    clusters <- table[[options$cluster]][made$rows]
    covariance <- sandwich::vcovCL(fit, cluster = clusters, type = "HC1")
    df <- length(unique(clusters)) - 1
  }
  coefficients <- matrix(NA_real_, length(kept), 6)
  coefficients[kept, ] <- cbind(
    unclass(lmtest::coeftest(fit, covariance, df = df))[rownames(covariance), , drop = FALSE],
    lmtest::coefci(fit, rownames(covariance), level = level, vcov. = covariance, df = df))

  x <- model.matrix(fit)[, kept, drop = FALSE]
  slopes <- colnames(x) != "(Intercept)"
  beta <- coef(fit)[kept]
  f <- if (any(slopes)) drop(beta[slopes] %*% solve(covariance[slopes, slopes], beta[slopes])) / sum(slopes) else NA
  if (any(slopes) && is.null(c(options$se, options$cluster))) f <- brief$fstatistic[[1]]

  # R's factor() would find other levels in the new rows alone.
  both <- rbind(table[made$rows, ], fresh)
  new <- tail(model.matrix(delete.response(terms(fit)), both), nrow(fresh))[, kept, drop = FALSE]
  variance <- rowSums((new %*% covariance) * new)
  reach <- function(variance) unname(qt(0.95, df) * sqrt(variance))
  if (is.null(c(options$se, options$cluster))) {
    own <- suppressWarnings(predict(fit, both, interval = "prediction", level = 0.9, weights = 1))
    stopifnot(all.equal(unname(tail(own[, 3] - own[, 1], nrow(fresh))), reach(variance + brief$sigma^2)))
  }

  vif <- vapply(which(slopes), function(column) {
    others <- x[, slopes & seq_along(slopes) != column, drop = FALSE]
    if (ncol(others) == 0) return(1)
    auxiliary <- if (all(slopes)) x[, column] ~ 0 + others else x[, column] ~ others
    1 / (1 - summary(lm(auxiliary, weights = weights(fit)))$r.squared)
  }, 0)
  if (case$formula == "y ~ a + b + c") stopifnot(all.equal(unname(vif), unname(car::vif(fit))))

  sequential <- anova(fit)
  # With robust errors, each term's test is the Wald test of its rows of R beta = Q'y.
  if (!is.null(c(options$se, options$cluster))) {
    triangle <- qr.R(fit$qr)[seq_len(fit$rank), seq_len(fit$rank), drop = FALSE]
    owner <- fit$assign[kept]
    for (row in seq_len(nrow(sequential) - 1)) {
      own <- triangle[owner == unique(owner[owner > 0])[row], , drop = FALSE]
      wald <- drop(t(own %*% beta) %*% solve(own %*% covariance %*% t(own), own %*% beta)) / nrow(own)
      sequential[row, 4:5] <- c(wald, pf(wald, nrow(own), df, lower.tail = FALSE))
    }
  }
  shown <- c(1, 30, length(made$rows))
  rows <- cbind(made$rows, model.response(model.frame(fit)), fitted(fit), residuals(fit), hatvalues(fit),
    rstandard(fit), rstudent(fit), cooks.distance(fit))
  c(list(formula = case$formula), Filter(length, case[c("options", "columns")]), list(
    terms = I(label(names(kept))), coefficients = coefficients,
    counts = list(n = nobs(fit), dropped = made$dropped, dfResidual = fit$df.residual),
    figures = list(cost = deviance(fit) / 2 / nobs(fit), rSquared = brief$r.squared,
      adjRSquared = brief$adj.r.squared, sigma = brief$sigma, fStatistic = f,
      fPValue = pf(f, sum(slopes), df, lower.tail = FALSE), logLik = c(logLik(fit)), aic = AIC(fit), bic = BIC(fit)),
    lastCovariances = I(unname(covariance[nrow(covariance), ])),
    anovaTerms = I(label(rownames(sequential))), anova = unname(as.matrix(sequential)),
    predictions = unname(cbind(new %*% beta, reach(variance), reach(variance + brief$sigma^2))),
    rows = unname(rows[shown, ]), vif = I(unname(vif)),
    durbinWatson = car::durbinWatsonTest(unname(weighted.residuals(fit))),
    breuschPagan = if (any(slopes)) breusch_pagan(fit, x)
  ))
}

compare <- function(smaller, larger, ...) {
  test <- anova(fit_model(smaller, list(...))$fit, fit_model(larger, list(...))$fit)[2, ]
  c(list(smaller = smaller, larger = larger), Filter(length, list(options = list(...))),
    list(df = test$Df, sumSq = test$`Sum of Sq`, statistic = test$F, pValue = test$`Pr(>F)`))
}

write_fixture("lm", digits = 12, list(models = lapply(models, record), comparisons = list(
  compare("y ~ 1", "y ~ a"), compare("y ~ a", "y ~ a * g"), compare("y ~ 0 + a", "y ~ a + b"),
  compare("y ~ a", "y ~ a + b + sum"), compare("y ~ a + g", "y ~ poly(a, 3) + g"),
  compare("y ~ k", "y ~ factor(k)"), compare("y ~ a", "y ~ a + g * cell", weights = "w0")
)))
