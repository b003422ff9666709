"""From what a user typed as SOURCE... to a source."""

from collections.abc import Sequence
from pathlib import Path

from streamer.settings import Settings
from streamer.sources.source import Source


def open_source(sources: Sequence[str], settings: Settings, *, yes: bool = False) -> Source:
    """One meeting. `yes` allows a large download without asking."""
    if list(sources) == ["-"]:
        from streamer.sources.pipe import PipeSource

        return PipeSource(settings)
    paths = [Path(source) for source in sources]
    if paths[0].suffix.lower() == ".rttm":
        from srr.corpus.rttm import read_rttm
        from streamer.sources.timeline import TimelineSource

        title, timeline = next(iter(read_rttm(paths[0]).items()))
        return TimelineSource(timeline, title, str(paths[0]))
    return headsets(paths)


def headsets(paths: Sequence[Path]) -> Source:
    """A multichannel file, or one file for each person, in the order given."""
    from streamer.sources.recording import Recording

    return Recording(paths)
