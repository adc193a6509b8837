# In-memory peers: memory.R PEER JOB_JSON. Loading and laying out the data are not timed.
peer <- commandArgs(TRUE)[1]
job <- jsonlite::fromJSON(commandArgs(TRUE)[2])
names <- paste0("x", seq_len(job$predictors))
values <- matrix(readBin(job$path, "double", job$rows * (job$predictors + 3)), job$rows)
table <- setNames(as.data.frame(values), c(names, "y", "level", "cluster"))
table$level <- factor(if (length(job$levels)) table$cluster %% job$levels else table$level)
table$cluster <- as.integer(table$cluster)
X <- values[, seq_len(job$predictors), drop = FALSE]
formula <- function(joint) {
  as.formula(paste("y ~", paste(names, collapse = " + "), if (isTRUE(job$factor)) paste(joint, "level")))
}
robust <- isTRUE(job$cluster) || length(job[["se"]]) > 0

run <- switch(peer,
  lm = function() {
    model <- lm(formula("+"), table)
    if (!robust) return(coef(model)[["x1"]])
    covariance <- if (isTRUE(job$cluster)) sandwich::vcovCL(model, table$cluster, type = "HC1") else sandwich::vcovHC(model, "HC3")
    sqrt(covariance["x1", "x1"])
  },
  feols = function() {
    errors <- if (isTRUE(job$cluster)) ~cluster else if (robust) "hc3" else "iid"
    model <- fixest::feols(formula("|"), table, vcov = errors, nthreads = 0, notes = FALSE)
    if (robust) fixest::se(model)[["x1"]] else coef(model)[["x1"]]
  },
  glmnet = function() as.numeric(coef(glmnet::cv.glmnet(X, table$y, nfolds = 10), s = "lambda.min"))[2]
)
times <- c()
while (length(times) < job$runs && sum(times) < job$seconds) {
  times <- c(times, system.time(answer <- run())[["elapsed"]])
}
cat(sprintf('{"seconds": %.17g, "answer": %.17g}\n', min(times), answer))
