"""Prints tests/fixtures/scipy_reference.json: for each function, rows of its arguments and the reference value."""
import json

import scipy
import statsmodels
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

COUNTS = [(0, 1), (1, 1), (5, 5), (7, 8), (3, 30), (29, 30), (476, 623), (840, 1000), (50_400, 100_000)]
DFS = [1, 2.5, 9, 99, 5000]
DIFFERENCES = [[0.1, -0.2, 0.4, 0.3, 0.0, 0.5], [-1, -1, -1] + [0] * 20]
# Whole multiples of a 24th of the largest, which signFlipTest does not round.
WHOLE = [[12, 3, -1, 6, 0, 8, -4, 2, 9], [1, 1, 1, 0, 0], [-2, 1, -1, 2, 2, 1, 1, 1, 2, 2, -1]]


def paired_t(differences):
    test = stats.ttest_1samp(differences, 0)
    return [test.pvalue, *test.confidence_interval()]


def sign_flip(differences):
    return stats.permutation_test(
        [differences], sum, permutation_type="samples", alternative="greater", vectorized=False
    ).pvalue


def fisher(base_passes, base_fails, passes, fails):
    return stats.fisher_exact([[base_passes, base_fails], [passes, fails]], alternative="greater").pvalue


rows = {
    "normalCdf": [[z, stats.norm.cdf(z)] for z in [-30, -8, -4.5, -3.01, -2.99, -1, 0, 0.3, 2, 6]],
    "normalQuantile": [[p, stats.norm.ppf(p)] for p in [1e-200, 1e-12, 0.001, 0.3, 0.499, 0.975]],
    "tCdf": [[t, df, stats.t.cdf(t, df)] for t in [-20, -3, -0.01, 1.7] for df in DFS],
    "tQuantile": [[p, df, stats.t.ppf(p, df)] for p in [1e-6, 0.05, 0.975] for df in DFS],
    "signTest": [[k, n, stats.binom.sf(k - 1, n, 0.5)] for k, n in COUNTS],
    "binomialTail": [[k, n, p, stats.binom.sf(k - 1, n, p)] for k, n in COUNTS[:6] for p in [0.001, 1 / 11, 0.9]],
    "wilsonInterval": [
        [k, n, c, proportion_confint(k, n, 1 - c, "wilson")] for k, n in COUNTS for c in [0.95, 0.99]
    ],
    "mcnemarTest": [[k, n - k, mcnemar([[0, k], [n - k, 0]], exact=True).pvalue] for k, n in COUNTS],
    "pairedTTest": [[d, paired_t(d)] for d in DIFFERENCES],
    "signFlipTest": [[d, sign_flip(d)] for d in WHOLE],
    "fisher": [[*t, fisher(*t)] for t in [(10, 0, 0, 6), (9, 1, 2, 8), (45, 5, 12, 8), (3, 7, 6, 4), (400, 100, 70, 30)]],
}
lines = [f'"origin": "SciPy {scipy.__version__}, statsmodels {statsmodels.__version__}; tests/stats/scipy_reference.py"']
lines += [f'"{name}": {json.dumps(table)}' for name, table in rows.items()]
print("{\n" + ",\n".join(lines) + "\n}")
