"""A served meeting from start to finish: its folder, its thread, its server and the signals."""

import asyncio
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from srr.errors import SettingsError
from srr.events import Event, Levels
from streamer.meeting.commands import MAX_SPEED, MIN_SPEED, Finish
from streamer.meeting.meeting import Meeting
from streamer.meeting.opening import new_meeting
from streamer.meeting.resuming import resumed_meeting
from streamer.meeting.runner import Runner
from streamer.meeting.write_up import write_up
from streamer.record.folder import check_free
from streamer.record.reading import read_record
from streamer.server import terminal
from streamer.server.hub import Hub
from streamer.server.listener import Listener
from streamer.server.server import serving
from streamer.settings import Settings
from streamer.sources.source import Source


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What the command line asks beyond the settings. It is checked before a source is opened."""

    out: Path | None = None
    resume: Path | None = None
    speed: float = 1.0
    linger: bool = True
    """Go on serving after the meeting's end."""

    def __post_init__(self) -> None:
        if not MIN_SPEED <= self.speed <= MAX_SPEED:
            raise SettingsError(f"--speed must be a number from {MIN_SPEED} to {MAX_SPEED:,}.")
        if self.resume and self.out and self.out.resolve() != self.resume.resolve():
            raise SettingsError("A resumed meeting stays in its own folder. Leave --out out.")
        if self.out and not self.resume:
            check_free(self.out)


def serve_meeting(plan: Plan, source: Source, settings: Settings) -> None:
    """Run the meeting until it is over or a signal comes, and close the source."""
    with closing(source), closing(Listener(settings.server)) as listener:
        asyncio.run(_run(source, settings, plan, listener))


async def _run(source: Source, settings: Settings, plan: Plan, listener: Listener) -> None:
    stopping = asyncio.Event()
    _on_signals(stopping.set)
    temporary = source.mode != "live" and not plan.out
    with ExitStack() as stack:
        out = plan.out
        if temporary:
            out = Path(stack.enter_context(TemporaryDirectory(prefix="srr-")))
            settings = replace(settings, keep_audio=False)
        meeting = stack.enter_context(
            resumed_meeting(source, settings, plan.resume)
            if plan.resume
            else new_meeting(source, settings, out)
        )
        meeting.state.speed = None if meeting.live else plan.speed
        runner = Runner(meeting, source, resumed=bool(plan.resume))
        hub = Hub(runner, settings.page)
        _connect(runner, hub)
        async with serving(listener, runner, hub):
            terminal.welcome(listener, meeting, temporary=temporary)
            if not plan.resume:  # of what was recorded on opening
                terminal.warn_of(read_record(meeting.folder).events(), [])
            if settings.server.browser:
                terminal.open_browser(listener.host_link)
            stopped = asyncio.create_task(stopping.wait())
            stopped.add_done_callback(lambda _: runner.ask(Finish()))
            failure = await _in_thread(runner.run)
            if failure and not meeting.position:
                raise failure
            if not temporary:
                failure = await _in_thread(_report, meeting, stopping.is_set()) or failure
            if plan.linger and not failure and not stopping.is_set():
                terminal.say("The meeting is over. The page stays up until Ctrl-C.")
                await stopped
    if failure:  # out here, so that what was recorded stays
        raise failure


def _connect(runner: Runner, hub: Hub) -> None:
    """The meeting's thread only hands over: everything else happens on the event loop."""
    loop, meeting = asyncio.get_running_loop(), runner.meeting

    def recorded(events: Sequence[Event]) -> None:
        loop.call_soon_threadsafe(hub.announce, events)
        terminal.warn_of(events, meeting.state.participants)

    def metered(levels: Levels) -> None:
        loop.call_soon_threadsafe(hub.show, levels)

    runner.subscribe(recorded, metered)


def _report(meeting: Meeting, hurried: bool) -> None:
    terminal.say(f"Report: {write_up(meeting.journal, hurried=hurried)}")


async def _in_thread(work: Callable[..., None], *arguments: object) -> Exception | None:
    """Do the work off the event loop, and return how it failed, if it did."""
    try:
        await asyncio.to_thread(work, *arguments)
    except Exception as failure:
        return failure
    return None


def _on_signals(stop: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":  # its event loop takes no signal handlers, but wakes for signals
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    else:
        loop.add_signal_handler(signal.SIGINT, stop)
        loop.add_signal_handler(signal.SIGTERM, stop)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            loop.add_signal_handler(signal.SIGHUP, stop)
