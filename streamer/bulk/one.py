"""One meeting, with a progress bar while it runs and a summary when it is done."""

from collections.abc import Sequence
from pathlib import Path

from streamer.bulk.summary import summarise
from streamer.meeting import batch
from streamer.progress import progress_bar
from streamer.record.folder import PLAN, REPORT, check_free
from streamer.settings import Settings
from streamer.sources.opening import open_source


def analyse_one(sources: Sequence[str], settings: Settings, out: Path | None, *, yes: bool) -> None:
    if out:
        check_free(out)  # before anything is unpacked or downloaded
    source = open_source(sources, settings, yes=yes, patient=True)
    with progress_bar(source.title) as show:
        folder = batch.analyse(source, settings, out, lambda done: show(done, source.duration))
    if source.plan:
        print(*source.plan.lines(), sep="\n")
        print(f"To correct this, edit {folder / PLAN} and give it to --config.", end="\n\n")
    summary = summarise(folder)
    print(summary.headline, *summary.table, *summary.notes, sep="\n")
    print(f"Report: {folder / REPORT}")
