"""How far one row's accuracy lies above another's, allowing for the seeds and for the few films."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import t


class Difference(NamedTuple):
    """In points of accuracy, with a 95% interval."""

    points: float
    low: float
    high: float


def difference(first: Sequence[pd.DataFrame], second: Sequence[pd.DataFrame]) -> Difference:
    """Each row's answers, a table per seed, on the same shots.

    The films' share of the variance comes from leaving out one film at a time, and the seeds'
    from each row's own spread. Welch and Satterthwaite's rule joins their degrees of freedom.
    """
    rights = [
        pd.concat([100.0 * (own.label == own.guess) for own in row], axis=1)
        for row in (first, second)
    ]
    gain = rights[0].mean(axis=1) - rights[1].mean(axis=1)
    films, points = gain.groupby(first[0].group).agg(["sum", "size"]), float(gain.mean())
    if min(len(films), len(first), len(second)) < 2:
        return Difference(points, -np.inf, np.inf)

    without = (gain.sum() - films["sum"]) / (len(gain) - films["size"])
    one_shot = 100 / len(gain)  # rows that happen to tie everywhere are not known to be equal
    variances = [max((len(films) - 1) * without.var(ddof=0), one_shot**2)]
    variances += [right.mean().var() / right.shape[1] for right in rights]
    freedoms = np.array([len(films), len(first), len(second)]) - 1
    freedom = sum(variances) ** 2 / (np.square(variances) / freedoms).sum()
    reach = float(t.ppf(0.975, freedom) * np.sqrt(sum(variances)))
    return Difference(points, max(points - reach, -100), min(points + reach, 100))
