"""In-memory peers: memory.py PEER JOB_JSON. Loading and laying out the data are not timed."""

import json
import sys
import time

import numpy as np

peer, job = sys.argv[1], json.loads(sys.argv[2])
width = job["predictors"]
columns = np.fromfile(job["path"]).reshape(width + 3, job["rows"])
X, y, levels, clusters = columns[:width].T, columns[width], columns[width + 1], columns[width + 2].astype(int)
A = np.asfortranarray(np.column_stack([np.ones(len(y)), X]))


def sklearn():
    from sklearn.linear_model import LinearRegression

    return lambda: LinearRegression().fit(X, y).coef_[0]


def statsmodels():
    from statsmodels.api import OLS

    design = np.column_stack([A, levels[:, None] == np.arange(1, 50)]) if job.get("factor") else A
    if job.get("cluster"):
        return lambda: OLS(y, design).fit(cov_type="cluster", cov_kwds={"groups": clusters}).bse[1]
    if job.get("se"):
        return lambda: OLS(y, design).fit(cov_type="HC3").bse[1]
    return lambda: OLS(y, design).fit().params[1]


def lasso():
    from sklearn.linear_model import LassoCV
    from sklearn.preprocessing import StandardScaler

    def run():
        scaler = StandardScaler().fit(X)
        return LassoCV(cv=10, n_jobs=-1).fit(scaler.transform(X), y).coef_[0] / scaler.scale_[0]

    return run


def descent():
    scaled = np.column_stack([np.ones(len(y)), (X - X.mean(0)) / X.std(0, ddof=1)])

    def run():
        theta, history = np.zeros(width + 1), []
        for _ in range(1500):
            miss = scaled @ theta - y
            history.append(miss @ miss / (2 * len(y)))
            theta -= 0.01 / len(y) * (scaled.T @ miss)
        return theta[1]

    return run


def rolling():
    """Differences of cumulative sums, which lose digits, then one batched solve."""
    window = job["window"]

    def run():
        totals = np.cumsum(A[:, :, None] * np.column_stack([A, y])[:, None, :], axis=0)
        sums = totals[window:] - totals[:-window]
        return np.linalg.solve(sums[:, :, :-1], sums[:, :, -1:])[-1, 1, 0]

    return run


run = {
    "rolling": rolling,
    "sklearn": sklearn,
    "statsmodels": statsmodels,
    "lasso": lasso,
    "descent": descent,
    "lstsq": lambda: lambda: np.linalg.lstsq(A, y)[0][1],
    "gram": lambda: lambda: np.linalg.solve(A.T @ A, A.T @ y)[1],
}[peer]()
times = []
while len(times) < job["runs"] and sum(times) < job["seconds"]:
    start = time.perf_counter()
    answer = run()
    times.append(time.perf_counter() - start)
print(json.dumps({"seconds": min(times), "answer": float(answer)}))
