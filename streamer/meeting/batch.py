"""A whole meeting at full speed, with no server."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from streamer.meeting.opening import new_meeting
from streamer.outputs import write_outputs
from streamer.settings import Settings
from streamer.sources.source import Source

BLOCK_SECONDS = 10.0


def analyse(
    source: Source,
    settings: Settings,
    out: Path | None,
    progress: Callable[[float], None] | None = None,
) -> Path:
    """Write the meeting's whole folder, and close the source. `progress` is told the seconds done.

    Nothing half-made is left if this fails, but for the record of a pipe.
    """
    with closing(source), new_meeting(source, settings, out) as meeting:
        for block in source.blocks(BLOCK_SECONDS):
            meeting.take(block)
            meeting.recorder.check_disk()
            if progress:
                progress(meeting.analyser.elapsed)
        meeting.finish()
        meeting.recorder.check_disk()
        write_outputs(meeting.folder)
    return meeting.folder
