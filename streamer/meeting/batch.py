"""A whole meeting at full speed, with no server."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from streamer.blocks import Block
from streamer.meeting.opening import new_meeting
from streamer.outputs import write_outputs
from streamer.settings import Settings
from streamer.sources.source import Source

BLOCK_SECONDS = 20.0


def analyse(
    source: Source,
    settings: Settings,
    out: Path | None,
    progress: Callable[[float], None] | None = None,
) -> Path:
    """Write the meeting's whole folder, and close the source. `progress` is told the seconds done.

    Nothing half-made is left if this fails, but for the record of a pipe.
    """
    with closing(source):
        source.first_pass(progress)
        return _run(source, settings, out, progress)


def _run(
    source: Source, settings: Settings, out: Path | None, progress: Callable[[float], None] | None
) -> Path:
    with new_meeting(source, settings, out) as meeting, closing(_decoded_ahead(source)) as blocks:
        for block in blocks:
            meeting.take(block)
            meeting.recorder.check_disk()
            if progress:
                progress(meeting.analyser.elapsed)
        meeting.finish()
        meeting.recorder.check_disk()
        write_outputs(meeting.folder)
    return meeting.folder


def _decoded_ahead(source: Source) -> Generator[Block]:
    """The source's blocks. Files are decoded on a second core while the last block is analysed."""
    blocks = source.blocks(BLOCK_SECONDS)
    if not (source.repeatable and source.channels):  # a pipe has its own thread
        yield from blocks
        return
    with ThreadPoolExecutor(1) as decoder:
        coming = decoder.submit(next, blocks, None)
        while (block := coming.result()) is not None:
            coming = decoder.submit(next, blocks, None)
            yield block
