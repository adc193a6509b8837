# Whole-process peer: files.R fread JOB_JSON.
job <- jsonlite::fromJSON(commandArgs(TRUE)[2])
european <- isTRUE(job$european)
wanted <- if (length(job$predictors)) c(job$predictors, job$factor, "y")
data.table::setDTthreads(0)
table <- data.table::fread(job$path, select = wanted, sep = if (european) ";" else ",", dec = if (european) "," else ".")
if (isTRUE(job$subset)) table <- table[x2 > 3]
terms <- paste(setdiff(names(table), c("y", job$factor)), collapse = " + ")
if (isTRUE(job$spline)) terms <- sub("x2", "splines::ns(x2, df = 5)", terms)
formula <- as.formula(paste("y ~", terms, if (length(job$factor)) paste("|", job$factor)))
model <- fixest::feols(formula, table, vcov = "iid", nthreads = 0, lean = TRUE, notes = FALSE)
cat(sprintf('{"answer": %.17g}\n', coef(model)[["x1"]]))
