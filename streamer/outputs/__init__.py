"""Everything that is made from a meeting's record: tables, reports and exports."""

from pathlib import Path

from streamer.outputs.report import write_report
from streamer.outputs.tables import write_tables
from streamer.record.reading import read_record


def write_outputs(folder: Path) -> None:
    """Write a meeting's tables and report anew from its record."""
    record = read_record(folder)
    write_tables(record, folder)
    write_report(record, folder)
