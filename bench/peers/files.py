"""Whole-process peers: files.py PEER JOB_JSON. Each imports only what it uses."""

import json
import sys

peer, job = sys.argv[1], json.loads(sys.argv[2])
path = job["path"]
source = sys.stdin.buffer if path == "-" else path
european = job.get("european", False)
factor = job.get("factor")
wanted = job.get("predictors") and [*job["predictors"], *([factor] if factor else []), "y"]


def with_polars():
    import numpy as np
    import polars as pl

    if path.endswith(".parquet"):
        table = pl.read_parquet(path)
    elif path.endswith(".jsonl"):
        table = pl.read_ndjson(path)
    else:
        table = pl.read_csv(source, columns=wanted, separator=";" if european else ",", decimal_comma=european)
    if job.get("missing"):
        table = table.drop_nulls()
    if job.get("subset"):
        table = table.filter(pl.col("x2") > 3)
    if job.get("spline"):
        table = table.with_columns(natural_spline(table["x2"]))
    if factor:
        table = table.select(wanted).to_dummies(factor, drop_first=True)
    X = table.drop("y").with_columns(one=pl.lit(1.0)).to_numpy()
    return np.linalg.solve(X.T @ X, X.T @ table["y"].to_numpy())[0]


def natural_spline(x):
    """With x itself, these span ns(x, df = 5)."""
    import polars as pl

    knots = [x.quantile(share / 5, interpolation="linear") for share in range(6)]
    cubic = lambda knot: (pl.col(x.name) - knot).clip(lower_bound=0) ** 3 / (knots[5] - knot)
    return [(cubic(knots[at]) - cubic(knots[4])).alias(f"spline{at}") for at in range(4)]


def groups():
    """Sums of products for each store, then all the inverses at once."""
    import numpy as np
    import polars as pl

    names = ["one", "x1", "x2", "x3", "y"]
    pairs = [(a, b) for a in range(5) for b in range(a + 1)]
    table = pl.read_csv(path).with_columns(one=pl.lit(1.0))
    products = [(pl.col(names[a]) * pl.col(names[b])).sum().alias(f"{a}{b}") for a, b in pairs]
    sums = table.group_by("store").agg(products).sort("store")
    gram = np.empty((len(sums), 5, 5))
    for a, b in pairs:
        gram[:, a, b] = gram[:, b, a] = sums[f"{a}{b}"].to_numpy()
    inverse = np.linalg.inv(gram[:, :4, :4])
    estimates = np.einsum("gij,gj->gi", inverse, gram[:, :4, 4])
    variances = (gram[:, 4, 4] - (estimates * gram[:, :4, 4]).sum(1)) / (gram[:, 0, 0] - 4)
    errors = np.sqrt(np.einsum("gii->gi", inverse) * variances[:, None])
    columns = {"store": np.repeat(sums["store"].to_numpy(), 4), "term": names[:4] * len(sums)}
    pl.DataFrame({**columns, "estimate": estimates.ravel(), "stdError": errors.ravel()}).write_csv(job["output"])
    return estimates[0, 1]


def with_pandas():
    import pandas as pd
    from sklearn.linear_model import LinearRegression

    if path.endswith(".parquet"):
        table = pd.read_parquet(path)
    elif path.endswith(".jsonl"):
        table = pd.read_json(path, lines=True, precise_float=True)
    else:
        table = pd.read_csv(source, usecols=wanted, sep=";" if european else ",", decimal="," if european else ".")
    if job.get("missing"):
        table = table.dropna()
    if factor:
        table = pd.get_dummies(table[wanted], columns=[factor], drop_first=True)
    return LinearRegression().fit(table.drop(columns="y"), table["y"]).coef_[0]


def predict():
    import numpy as np
    import pandas as pd
    from sklearn.linear_model import LinearRegression

    model = LinearRegression()
    model.intercept_, model.coef_ = job["estimates"][0], np.array(job["estimates"][1:])
    table = pd.read_csv(path)
    table["fit"] = model.predict(table.drop(columns="y").to_numpy())
    table.to_csv(job["output"], index=False)
    return table["fit"][0]


def write_parquet():
    import polars as pl

    pl.read_csv(path).write_parquet(job["output"], compression=job["compression"])
    return 0


def write_dictionaries():
    """Two decimals and some gaps, which pyarrow's defaults store as dictionary indices and nulls."""
    import polars as pl
    import pyarrow.parquet as pq

    pq.write_table(pl.read_csv(path).with_columns(pl.all().round(2)).to_arrow(), job["output"])
    return 0


run = {
    "polars": with_polars,
    "pandas": with_pandas,
    "predict": predict,
    "groups": groups,
    "parquet": write_parquet,
    "dictionaries": write_dictionaries,
}[peer]
print(json.dumps({"answer": float(run())}))
