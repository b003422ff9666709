"""A live meeting with its real server, in this process, whose clock only the test moves.

with staged(tmp_path, speaking(turns)) as room, visit(browser, room.url) as page:
    room.play(until=40)
"""

import asyncio
import queue
import threading
from concurrent.futures import Future
from contextlib import closing, contextmanager

import msgspec
import numpy as np

from srr.clock import SAMPLE_RATE
from srr.events import Participant
from srr.timeline import Span, Timeline
from streamer.hosting.session import Plan, open_session
from streamer.server.server import Server
from streamer.settings import Settings
from streamer.sources.source import Source
from tests.support.serving import PATIENCE, recorded

STEP = SAMPLE_RATE // 10


class Stage(Source):
    """A source that gives what it is handed. `url` and `folder` are its meeting's."""

    title, mode = "Weekly meeting", "live"

    def __init__(self, speakers, audio, timeline=None):
        self.speakers, self.audio, self.timeline = speakers, audio, timeline
        self.position = 0
        self._blocks = queue.Queue()

    @property
    def channels(self):
        return 0 if self.timeline else len(self.speakers)

    def blocks(self, seconds):
        while True:
            try:
                block, taken = self._blocks.get(timeout=seconds)
            except queue.Empty:
                yield self.audio[:0, : self.channels]  # commands are obeyed between blocks
                continue
            taken.set()
            if isinstance(block, Exception):
                raise block
            yield block

    def give(self, *blocks):
        """Hand over blocks, or an exception to raise, and wait until the last has been taken."""
        for block in blocks:
            self._blocks.put((block, taken := threading.Event()))
        assert taken.wait(PATIENCE)

    def play(self, until):
        """The audio up to so many seconds."""
        end = round(until * SAMPLE_RATE)
        step = STEP if self.channels else 50 * STEP
        cuts = range(self.position, end, step)
        self.give(*(self.audio[cut : min(cut + step, end)] for cut in cuts), self.audio[:0])
        self.position = end

    def events(self, **fields):
        return [event for event in recorded(self.folder) if fields.items() <= event.items()]


def speaking(turns, names=()):
    """A stage on which people speak in these turns: (id, start, end)."""
    ids = sorted({who for who, *_ in turns})
    timeline = Timeline(ids, [Span(*turn) for turn in turns], 7200)
    speakers = [Participant(*person) for person in zip(ids, names or ids, strict=True)]
    return Stage(speakers, np.zeros((7200 * SAMPLE_RATE, 0), np.float32), timeline)


def sounding(audio):
    """A stage with a headset for each channel of this audio."""
    return Stage([Participant(id, id) for id in "ABCDEFGH"[: audio.shape[1]]], audio)


@contextmanager
def staged(folder, stage, **settings):
    """Serve the stage's meeting until the block ends. `settings` are as in a settings file."""
    chosen = msgspec.convert({"server": {"port": 0}} | settings, Settings)
    ready = Future()

    async def host():
        stopping = asyncio.Event()
        with (
            closing(Server(chosen.server)) as server,
            open_session(Plan(out=folder / "meeting"), stage, chosen) as session,
        ):
            server.hub = session.hub
            async with server.running():
                stage.url, stage.folder = server.host_link(), session.folder
                ready.set_result((asyncio.get_running_loop(), stopping))
                await session.run(stopping)
                await stopping.wait()

    def run():
        try:
            asyncio.run(host())
        except Exception as failure:
            ready.set_exception(failure)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    loop, stopping = ready.result(PATIENCE)
    try:
        yield stage
    finally:
        loop.call_soon_threadsafe(stopping.set)
        thread.join(PATIENCE)
