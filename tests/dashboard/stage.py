"""A live meeting with its real server, in this process, whose clock only the test moves.

with staged(tmp_path, speaking(turns)) as room, visit(browser, room.url) as page:
    room.play(until=40)
"""

import asyncio
import queue
import threading
from concurrent.futures import Future
from contextlib import closing, contextmanager
from unittest.mock import patch

import msgspec
import numpy as np
from playwright.sync_api import expect

from srr.clock import FRAME_RATE, SAMPLE_RATE
from srr.events import Participant
from srr.frontend.timeline import TimelineFrontEnd
from srr.timeline import Span, Timeline
from streamer.blocks import Arrival
from streamer.hosting.session import Plan, open_session
from streamer.meeting import opening
from streamer.server.server import Server
from streamer.settings import Settings
from streamer.sources.source import Source
from tests.support.serving import PATIENCE, recorded

STEP = SAMPLE_RATE // 5
HOUR = 3600


class Stage(Source):
    """A source that gives what it is handed. `url`, `port` and `folder` are its meeting's."""

    title, mode = "Weekly meeting", "live"

    def __init__(self, speakers, audio, front_end=None):
        self.speakers, self.audio, self.front_end = speakers, audio, front_end
        self._position, self._width = 0, len(speakers)
        self._blocks = queue.Queue()

    def blocks(self, seconds):
        while True:
            try:
                block, taken = self._blocks.get(timeout=seconds)
            except queue.Empty:
                yield self.audio[:0, : self._width]  # commands are obeyed between blocks
                continue
            taken.set()
            if isinstance(block, Exception):
                raise block
            yield block

    def give(self, *blocks):
        """Hand over blocks, or an exception to raise, and wait until the last has been taken."""
        for block in blocks:
            if isinstance(block, Arrival):
                self._width = max(self._width, block.channel + 1)
            self._blocks.put((block, taken := threading.Event()))
        assert taken.wait(PATIENCE)

    def play(self, until):
        """The audio up to so many seconds."""
        end, heard = round(until * SAMPLE_RATE), self.audio[:, : self._width]
        cuts = range(self._position, end, STEP)
        self.give(*(heard[cut : min(cut + STEP, end)] for cut in cuts), heard[:0])
        self._position = end

    def events(self, **fields):
        return [event for event in recorded(self.folder) if fields.items() <= event.items()]


class _Script(TimelineFrontEnd):
    """Gives a speaker for each channel of the samples, and lets a test edit the frames."""

    def __init__(self, timeline, edit):
        super().__init__(timeline)
        self._edit, self._frames, self._width = edit, 0, 0

    def feed(self, samples):
        frames, self._width = super().feed(samples), samples.shape[1]
        self._edit(frames, (self._frames + np.arange(len(frames))) / FRAME_RATE)
        self._frames += len(frames)
        return frames.columns(list(range(self._width)))

    def finish(self):
        return super().finish().columns(list(range(self._width)))

    def meters(self):
        speaking = super().meters()[1][: self._width]
        return np.where(speaking, -25.0, -60.0 - self._frames % 30), speaking


def speaking(turns, names=None, edit=lambda frames, t: None):
    """A stage on which A, B… speak in these turns: (id, start, end).

    Those with `names` are there from the start. `edit` changes frames, given their times.
    """
    spans = [Span(*turn) for turn in turns]
    ids = sorted({span.speaker for span in spans})
    script = _Script(Timeline(ids, spans, HOUR), edit)
    speakers = [*map(Participant, ids, ids if names is None else names, strict=False)]
    return Stage(speakers, np.broadcast_to(np.float32(0), (HOUR * SAMPLE_RATE, len(ids))), script)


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
                stage.url, stage.port = server.host_link(), server.listener.port
                stage.folder = session.folder
                ready.set_result((asyncio.get_running_loop(), stopping))
                await session.run(stopping)
                await stopping.wait()

    def run():
        try:
            asyncio.run(host())
        except Exception as failure:
            ready.set_exception(failure)

    thread = threading.Thread(target=run, daemon=True)
    choose = opening.front_end_for
    with patch.object(opening, "front_end_for", lambda *given: stage.front_end or choose(*given)):
        thread.start()
        loop, stopping = ready.result(PATIENCE)

    def stop():
        if thread.is_alive():
            loop.call_soon_threadsafe(stopping.set)
            thread.join(PATIENCE)

    stage.stop = stop
    try:
        yield stage
    finally:
        stop()


def end_meeting(page):
    """End the meeting from the host's page, and wait for its report."""
    page.get_by_role("button", name="End", exact=True).click()
    page.get_by_role("button", name="End the meeting").click()
    expect(page.get_by_role("link", name="Open the report")).to_be_visible()
