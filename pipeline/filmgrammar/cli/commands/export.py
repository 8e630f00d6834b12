"""`filmgrammar export`: a saved shot table in another format."""

from typing import Annotated

import typer

from filmgrammar.cli.options import Films, Labels, NoLabels, Outputs, Rate, Tables, has_report
from filmgrammar.cli.quick import uncollected


def export(
    tables: Tables,
    outputs: Outputs = None,
    film: Films = None,
    rate: Rate = None,
    labels: Labels = None,
    no_labels: NoLabels = False,
    start_timecode: Annotated[
        str | None,
        typer.Option(
            metavar="TC",
            help="In place of each film's own: 01:00:00:00, or '01:00:00;00' for drop-frame.",
        ),
    ] = None,
) -> None:
    """Convert shot tables without analysing again, with the labels that you have corrected.

    Corrections count whether they were typed into the table or made in `filmgrammar review`.

    Example: filmgrammar export shots.csv -o shots.xml -o shots.srt
    """
    with uncollected(unless=has_report(outputs)):
        from fractions import Fraction

        from filmgrammar.errors import InputError
        from filmgrammar.exports.write import check_outputs, deliver
        from filmgrammar.search.gather import gather
        from filmgrammar.search.query import Query
        from filmgrammar.timecode import timecode_to_frames

        given = gather(tables, labels, no_labels=no_labels)
        table = Query(film=film or (), rate=rate).select(given.table)
        if start_timecode:
            try:
                for own in table["rate"].dropna().unique():
                    timecode_to_frames(start_timecode, Fraction(own))
            except ValueError as cause:
                raise InputError(f"--start-timecode: {cause}.") from cause
            table = table.assign(start_timecode=start_timecode)
        check_outputs(outputs or [], given.inputs, kept=given.table)
        deliver(table, outputs or [], is_fresh=False)
