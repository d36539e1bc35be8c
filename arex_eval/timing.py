"""How every benchmark sums up its times."""

from collections.abc import Iterable

import numpy as np


def latency(times_ms: Iterable[float]) -> dict[str, float]:
    """`median_ms` and `p95_ms`, which are not numbers when nothing was timed."""
    median, p95 = np.percentile(list(times_ms) or [np.nan], [50, 95]).round(1).tolist()
    return {"median_ms": median, "p95_ms": p95}
