"""Everything that is made from a meeting's record: tables, reports and exports."""

from pathlib import Path

from streamer.outputs.damage import Extent, extent_of, protect_tables
from streamer.outputs.report import write_report
from streamer.outputs.tables import write_tables
from streamer.record.reading import read_record


def write_outputs(folder: Path) -> Extent:
    """Write a meeting's tables and report anew, and return how much of it the record holds."""
    record = read_record(folder)
    extent = extent_of(record)
    protect_tables(record, extent)
    write_tables(record, folder)
    write_report(record)
    return extent
