"""Work out which modalities the models read, and what their checkpoints hold."""

from filmgrammar.errors import reported
from filmgrammar.network.blueprint import needed_modalities
from filmgrammar.study.checkpoints import check_place, checkpoint_digests
from filmgrammar.study.layout import MODALITY_STAGES
from filmgrammar.study.needs import write_need
from filmgrammar.study.params import Params


def main() -> None:
    params = Params.load()
    needed, watched = needed_modalities(params.model, params.train.tasks), params.data.checkpoints
    for stage in MODALITY_STAGES:
        section = getattr(params, stage, None) if stage in needed else None
        check_place(named := getattr(section, "checkpoint", None), watched)
        write_need(stage, needed=stage in needed, checkpoint=checkpoint_digests(named))
    added = sorted(needed - set(MODALITY_STAGES))
    write_need("added", needed=bool(added), modalities=added)
    check_place(params.train.init, watched)
    write_need("train", checkpoint=checkpoint_digests(params.train.init))


if __name__ == "__main__":
    with reported():
        main()
