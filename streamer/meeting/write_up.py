"""What follows the end of a served meeting: its tables and report, if its record is safe."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

from srr.errors import SrrError
from streamer.outputs import write_outputs
from streamer.record.folder import RECORD, REPORT, open_private
from streamer.record.journal import TAIL, Journal


def write_up(journal: Journal) -> str:
    """Return where the report is, in words for the host."""
    folder = journal.path.parent
    report = folder / REPORT
    if journal.trouble:
        problem = f"{journal.path} lacks the meeting's last events ({journal.trouble.strerror})."
        try:
            remedy = f"The whole record is in {_rescue(journal)}: run `srr report` on that."
        except OSError:
            remedy = "Free some space: `srr report` reads what it has."
        raise SrrError(f"{problem} {remedy}")
    try:
        write_outputs(folder)
    except OSError as error:
        raise SrrError(
            f"The record in {folder} is whole, but its tables and report could not be written "
            f"({error.strerror}). Put that right, and run `srr report` on the folder."
        ) from None
    return str(report)


def _rescue(journal: Journal) -> Path:
    """Copy the record to the temporary folder, which is often on another disk."""
    folder = Path(mkdtemp(prefix="srr-rescued-"))
    try:
        with open_private(folder / RECORD, "xb") as file:
            file.writelines(journal.read(at, TAIL) for at in range(0, journal.size, TAIL))
    except OSError:
        shutil.rmtree(folder)
        raise
    return folder
