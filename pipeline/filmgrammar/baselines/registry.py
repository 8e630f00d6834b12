"""The values of `model.architecture` other than `lwsrnet`."""

from typing import NamedTuple


class Baseline(NamedTuple):
    place: str  # "module:Class" in this package, imported only when it is chosen
    reads: tuple[str, ...]


BASELINES = {
    "tsn": Baseline("tsn:TSN", ("frame", "flow")),
    "i3d": Baseline("i3d:I3D", ("frame",)),
    "r3d": Baseline("r3d:R3D", ("frame",)),
    "sgnet": Baseline("sgnet:SGNet", ("frame", "flow", "saliency")),
    "vh_pooling": Baseline("vh_pooling:VHPooling", ("frame",)),
    "ro_textcnn": Baseline("ro_textcnn:ROTextCNN", ("flow",)),
    "dcr": Baseline("descriptors:DCR", ("frame",)),
    "camhid": Baseline("descriptors:CAMHID", ("flow",)),
    "2dmh": Baseline("descriptors:MotionHistogram", ("flow",)),
}
