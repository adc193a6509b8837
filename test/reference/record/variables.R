# Records R's and fixest's columns for computed variables, on a synthetic table.
# Run from test/reference: Rscript record/variables.R
source("record/write.R")
suppressPackageStartupMessages({ library(splines); library(fixest) })
invisible(Sys.setlocale("LC_COLLATE", "C"))
set.seed(5)
n <- 60
blank <- function(values, rows) replace(values, rows, NA)
written <- data.frame(
  y = round(rnorm(n), 2), x = round(rnorm(n, 5, 2), 2), z = round(runif(n, -3, 3), 1), pos = round(rlnorm(n) + 0.1, 2),
  u = blank(round(rnorm(n), 2), c(2, 9, 30, 41)), v = blank(round(rnorm(n), 2), c(9, 10, 55)),
  k = sample(c(1, 2, 3, 10), n, TRUE), tied = pmax(0, round(rnorm(n, 1, 3))), half = sample(-20:20, n, TRUE) / 4 + 0.1 * (1:n %% 2),
  g = sample(c("a", "b", "Z"), n, TRUE), h = blank(sample(c("a", "b"), n, TRUE), c(4, 30)), flag = runif(n) < 0.5,
  date = format(as.Date("1999-06-01") + sample(900, n)), period = sprintf("%d-%02d", sample(2019:2021, n, TRUE), sample(12, n, TRUE)),
  stamp = sprintf("1969-12-%02d %02d:00:00", sample(20:31, n, TRUE), sample(0:23, n, TRUE)),
  count = sample(0:3, n, TRUE), id = rep(1:10, each = 6), t = rep(2001:2006, 10)
)[sample(n), ]
rownames(written) <- NULL
d <- transform(written, date = as.Date(date), stamp = as.POSIXct(stamp, tz = "UTC"))
as.Date <- function(x) base::as.Date(if (is.character(x)) sub("^(\\d{4}-\\d\\d)$", "\\1-01", x) else x)
part <- function(pattern) function(x) as.numeric(format(if (is.character(x)) as.Date(x) else x, pattern))
year <- part("%Y"); month <- part("%m"); day <- part("%d"); weekday <- part("%u"); hour <- part("%H")
quarter <- function(x) ceiling(month(x) / 3)
C <- factor

# A column is kept as one number that any wrong or misplaced value would change.
describe <- function(columns) list(n = nrow(columns), names = I(colnames(columns)),
  checks = I(unname(colSums(columns * sin(seq_len(nrow(columns)))))))

by_lm <- function(right, subset = NULL, frequency = NULL) {
  formula <- paste("y ~", right)
  rows <- if (is.null(frequency)) d else d[rep(1:n, d[[frequency]]), ]
  fit <- eval(bquote(lm(.(as.formula(formula)), rows, subset = .(if (is.null(subset)) TRUE else str2lang(subset)))))
  c(list(formula = formula), subset = subset, frequency = frequency, describe(model.matrix(fit)),
    list(dropped = length(fit$na.action), estimates = I(unname(coef(fit))), fitted = unname(fitted(fit)[1])))
}
terms <- c(
  "I(x > 5) + I(z <= 0) + I(k == 2) + I(k != 3)", "(x > 5) * z", "0 + I(x >= 5)", "I((x - 5) * (x > 5))", "I(!flag) + I(flag & z > 0)",
  "I(u > 0 & v > 0)", "I(u > 0 | v > 0)", "I(!(u > 0) | x < 4 & z > 0)", "I(z & k - 1)", "is.na(u) + ifelse(is.na(u), 0, u)", "is.na(h)",
  "ifelse(z > 0, log(z), 0)", "ifelse(flag, u, v)", "ifelse(z < -2, NA, z)", "ifelse(u > 0, 'up', 'down')", "ifelse(flag, g, h)",
  "I(g == 'a') + I(h != 'a')", "I(g == h)", "I(g < 'b')", "I(h %in% c('a', 'q'))", "I(k %in% c(1, 10)) + I(k %in% 2:2)", "I(!k %in% 1:2)",
  "I(u %in% c(0, 1) | z > 0)", "as.numeric(g == 'Z') + I(flag == TRUE)", "I(log(tied) > 0) + pmax(log(tied), -1)",
  "I(date >= '2000-07-01') + I(date - as.Date('2000-01-01'))", "I(date + 30 < as.Date('2000-07-01'))", "as.Date(period)",
  "I(as.Date(period) > '2020-06-01')", "year(date) + month(date) + day(date) + weekday(date) + quarter(date)",
  "hour(stamp) + weekday(stamp) + day(stamp)", "factor(month(date))", "factor(year(period))", "factor(weekday(date)):x",
  "sin(2 * pi * month(date) / 12) + cos(2 * pi * month(date) / 12)", "asinh(z) + sign(z) + floor(z) + ceiling(x)",
  "round(half) + round(half, 1) + round(x * 7, -1)", "pmin(x, 5) + pmax(x, z, 4) + pmin(u, v)", "I(half %% 2) + I(half %/% -2)",
  "as.factor(k)", "C(k)", "factor(k * 0.1 + 0.2)", "factor(k * 5)", "factor(z > 0)", "relevel(as.factor(k), ref = '3')",
  "scale(x) + scale(u) + v", "scale(x, scale = FALSE):g", "scale(log(pos)) + I(scale(z)^2)", "scale(x, 3, 2)", "poly(scale(x), 2, raw = TRUE)",
  "I((x - mean(x))/sd(x)) + I(u - mean(u, na.rm = TRUE))", "I(x > median(x)) + I(z/max(z) - min(x)) + I(pos > quantile(pos, 0.9))",
  "scale(abs(x - mean(x)))", "cut(x, 3)", "cut(u, 4)", "cut(x * 1000, 3)", "cut(x/1e+06, 2)", "cut(t + x, 5)", "cut(k, c(1, 2, 3, 10))",
  "cut(k, c(1, 2, 3, 10), include.lowest = TRUE)", "cut(k, c(1, 2, 10), right = FALSE)", "cut(z, c(-Inf, 0, 1.125, Inf))",
  "cut(k, c(1, 2, 10), right = FALSE, include.lowest = TRUE)", "cut(z, c(-3, 0, 3), labels = c('low', 'high'))",
  "cut(x, quantile(x, 0:4/4), include.lowest = TRUE)", sprintf("ns(x, df = %d)", 1:7), "ns(u, 3) + v", "ns(log(pos), 3) * flag",
  "ns(x, 2):ns(z, 2)", "ns(x, knots = c(6, 4))", "ns(x, knots = c(4, 5, 5, 6))", "ns(x, df = 4, Boundary.knots = c(3, 7))",
  "ns(x, knots = 5, Boundary.knots = c(-10, 20))", "ns(tied, df = 5)", "ns(-tied, df = 5)", "ns(date, 3)", "ns(scale(x), 3)",
  "ns(x, knots = quantile(x, c(0.1, 0.5)))"
)
terms <- sub("0:4/4", "c(0, 0.25, 0.5, 0.75, 1)", terms)
subsets <- c("x > 4", "h == 'a'", "u > 0 | v > 0", "!is.na(u) & g %in% c('a', 'Z')", "date < '2001-01-01'", "flag", "x > mean(x)", "g != 'Z'")
lm_cases <- suppressWarnings(c(
  lapply(terms, by_lm), lapply(subsets, function(subset) by_lm("z + v + g", subset)),
  list(by_lm("ns(x, 3) + scale(z) + cut(pos, 20)", "pos < 2"), by_lm("log(z)", "z > 0"),
    by_lm("ns(x, 4) + scale(u)", frequency = "count"), by_lm("z + I(x > median(x))", "k < 10", "count"))
))

by_fixest <- function(right) {
  formula <- paste("y ~", right)
  fit <- feols(as.formula(formula), d, panel.id = ~ id + t, notes = FALSE)
  c(list(formula = formula, time = "t", panel = "id"), describe(model.matrix(fit)), list(estimates = I(unname(coef(fit)))))
}
fixest_cases <- lapply(c(
  "i(t)", "0 + i(t)", "i(t) | id", "i(t, x)", "i(t, x, ref = 2003) | id + t", "i(t, flag, 2003)", "i(t, log(pos), ref = c(2001, 2004))",
  "i(g, ref = 'b')", "x:i(k, ref = 2)", "i(z > 0)", "g + x | id", "l(x) + l(x, 2) + f(z) + d(pos)", "l(x, -1:1)", "l(u) + d(v, 2)"
), by_fixest)
write_fixture("variables", list(table = lapply(names(written), function(name) list(name = name, values = written[[name]])),
  lm = lm_cases, fixest = fixest_cases), digits = 15)
