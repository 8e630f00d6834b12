"""`flow`: (frames, h, w, 2) in picture widths a second, so that it keeps its true size."""

from collections.abc import Callable

import numpy as np

from filmgrammar.frames.choice import spread
from filmgrammar.frames.record import Entries, Record, pictures_at, resized
from filmgrammar.modalities.flow.estimate import load_flow
from filmgrammar.params.flow import FlowParams


def build(params: FlowParams) -> Callable[[Record], Entries]:
    estimate = load_flow(params)

    def entries(record: Record) -> Entries:
        pairs = record["pairs"][spread(params.frames, len(record["pairs"]))]
        first, second = (pictures_at(record, slots, params.long_side) for slots in pairs.T)
        gaps_s = np.diff(record["times"][pairs])[:, 0]
        per_s = np.divide(1, gaps_s, out=np.zeros_like(gaps_s), where=gaps_s > 0)
        flow = estimate(first, second) * per_s[:, None, None, None] / first.shape[2]
        return {"flow": np.stack([resized(f, params.stored_side) for f in flow]).astype(np.float16)}

    return entries
