"""Check the study, then find the shots of its films."""

from filmgrammar.errors import reported
from filmgrammar.files import whole_file
from filmgrammar.study.layout import SHOTS
from filmgrammar.study.material import material
from filmgrammar.study.params import Params
from filmgrammar.study.shot_tables import shot_tables
from filmgrammar.training.preflight import preflight
from filmgrammar.video.discover import find_films


def main() -> None:
    params = Params.load()
    data = material(params.data)
    films = find_films([data.films])
    preflight(params, data, films)
    table = shot_tables(films, params.shots, data.edits)
    with whole_file(SHOTS) as draft:
        table.to_parquet(draft)


if __name__ == "__main__":
    with reported():
        main()
