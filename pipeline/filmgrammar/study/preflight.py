"""Finding, before the long work starts, whatever would stop a later stage.

Nothing here changes an output, so no stage depends on this file or on what it reads.
"""

from collections.abc import Sequence

from filmgrammar.dataset.splits import check_enough
from filmgrammar.errors import InputError
from filmgrammar.labels.films import read_film_list
from filmgrammar.labels.reader import read_labels
from filmgrammar.modalities.entries import features, flow, saliency, segmentation
from filmgrammar.params.data import DataParams
from filmgrammar.study.params import Params
from filmgrammar.training.start import starting_network
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import probe


def preflight(params: Params, data: DataParams, films: Sequence[Film]) -> None:
    found, faults = {}, []
    for film in films:
        try:
            found[film.name] = probe(film.path)
        except InputError as error:
            faults.append(str(error))
    if faults:
        advice = f"Mend or remove these in {data.films}: skipping a film would change the split."
        raise InputError("\n".join([*faults, advice]))

    labels = read_labels(data.labels, params.labels, found)
    for task in params.train.tasks:
        if labels[task].isna().all():
            raise InputError(
                f"{data.labels}: no {task} labels. Add label files (start, end, scale, movement), "
                f"or take {task} out of train.tasks."
            )
    listed = read_film_list(data.splits, list(found))
    labelled = listed[listed.film.isin(labels.film)]
    check_enough(labelled.source.fillna(labelled.film).nunique())

    flow.build(params.flow)
    segmentation.build(params.segmentation)
    saliency.build(params.saliency)
    features.build(params.features)
    for task in params.train.tasks:
        starting_network(params.blueprint(task), params.train.init)
