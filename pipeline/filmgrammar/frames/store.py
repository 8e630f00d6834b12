"""A film's records on disk: an .npz whose keys are `<row>/<name>`, written shot by shot."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from filmgrammar.frames.record import Record


def write_records(path: Path, records: Iterable[Record]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for row, record in enumerate(records):
            for name, array in record.items():
                entry = zipfile.ZipInfo(f"{row}/{name}.npy")  # undated, so that reruns hash alike
                if array.dtype == np.uint8 and array.ndim > 1:  # maps: the rest hardly shrinks
                    entry.compress_type = zipfile.ZIP_DEFLATED
                with archive.open(entry, "w") as file:
                    np.save(file, array, allow_pickle=False)


class StoredFilm:
    """The records of one film, joined across the files of several stages."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._archives = [zipfile.ZipFile(path) for path in paths]
        self._homes = {
            name[2:-4]: archive
            for archive in self._archives
            for name in archive.namelist()
            if name.startswith("0/")
        }

    def __len__(self) -> int:
        return int(self._archives[0].filelist[-1].filename.split("/")[0]) + 1

    def __getitem__(self, row: int) -> Record:
        return _StoredRecord(self._homes, row)

    def __iter__(self) -> Iterator[Record]:
        return (self[row] for row in range(len(self)))


class _StoredRecord(Mapping[str, np.ndarray]):
    """Reads only the arrays that are asked for."""

    def __init__(self, homes: Mapping[str, zipfile.ZipFile], row: int) -> None:
        self._homes, self._row = homes, row

    def __getitem__(self, name: str) -> np.ndarray:
        with self._homes[name].open(f"{self._row}/{name}.npy") as file:
            return np.lib.format.read_array(file)

    def __iter__(self) -> Iterator[str]:
        return iter(self._homes)

    def __len__(self) -> int:
        return len(self._homes)
