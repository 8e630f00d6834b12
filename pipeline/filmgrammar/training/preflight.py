"""Finding, before the long work starts, whatever would stop a later stage.

Nothing here changes an output, so no stage depends on this file or on what it reads.
"""

from collections.abc import Sequence
from importlib import import_module

from filmgrammar.dataset.splits import check_enough
from filmgrammar.errors import InputError
from filmgrammar.labels.films import read_film_list
from filmgrammar.labels.reader import read_labels
from filmgrammar.network.blueprint import InputParams
from filmgrammar.params.data import DataParams
from filmgrammar.study.params import Params
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import probe

CHOICES = {"checkpoint", "encoder", "model"}  # the params that name weights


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
    check_enough(labelled.source.fillna(labelled.film).nunique(), params.manifest.folds)

    _check_weights(params)


def _check_weights(params: Params) -> None:
    """Loading takes seconds, so it is kept for weights that a user chose and a model reads."""
    for name in sorted(params.needed() & set(InputParams.model_fields)):
        section = getattr(params, name)
        if section.model_dump(include=CHOICES) != type(section)().model_dump(include=CHOICES):
            import_module(f"filmgrammar.modalities.entries.{name}").build(section)
    if params.train.init or params.train.devices > 1 or params.train.precision != "auto":
        from filmgrammar.training.crew import check_devices
        from filmgrammar.training.start import starting_network

        check_devices(params.train)
        for task in params.train.tasks:
            starting_network(params.blueprint(task), params.train.init)
