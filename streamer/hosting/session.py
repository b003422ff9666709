"""A hosted meeting from start to finish: its folder, its thread, its report and its outcome."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from srr.errors import SettingsError
from srr.events import Event, Levels
from streamer.hosting import terminal
from streamer.meeting.commands import MAX_SPEED, MIN_SPEED, Finish
from streamer.meeting.opening import new_meeting
from streamer.meeting.resuming import resumed_meeting
from streamer.meeting.runner import Runner
from streamer.meeting.write_up import write_up
from streamer.record.folder import check_free
from streamer.record.reading import read_record
from streamer.server.hub import Hub
from streamer.server.joining.microphones import Microphones
from streamer.server.messages import REASONS, Outcome, Reason
from streamer.settings import Settings
from streamer.sources.source import Source
from streamer.text import printable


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


class Session:
    """A meeting and the hub that shows it. Make and use it on the event loop."""

    def __init__(self, runner: Runner, hub: Hub, *, temporary: bool, resumed: bool) -> None:
        self.hub = hub
        self.folder = runner.journal.path.parent
        self._runner = runner
        self._temporary = temporary
        self._resumed = resumed
        self._loop = asyncio.get_running_loop()
        runner.subscribe(self._on_events, self._on_levels)

    def introduce(self) -> None:
        """Tell the terminal of the meeting, and of any warnings from opening it."""
        terminal.say_meeting(self._runner, self._runner.state.excluded, temporary=self._temporary)
        if not self._resumed:
            terminal.warn_of(read_record(self.folder).events(), [])

    async def run(self, stopping: asyncio.Event) -> Exception | None:
        """Run the meeting to its end, and write its report. Returns how it failed, if it did.

        A failure before anything was heard is raised, so that no folder is left.
        """
        stopped = asyncio.create_task(stopping.wait())
        stopped.add_done_callback(lambda _: self._runner.ask(Finish()))
        failure = await _failure_of(self._runner.run)
        stopped.cancel()
        reason: Reason = "signal" if stopping.is_set() else "input"
        if failure or self.hub.ended_by_host:
            reason = "failure" if failure else "host"
        if failure and not self._runner.elapsed:
            self._conclude(reason, [failure], report=False)
            raise failure
        unwritten = None if self._temporary else await _failure_of(self._write_report)
        self._conclude(reason, [failure, unwritten], report=not (self._temporary or unwritten))
        return unwritten or failure

    def _conclude(self, reason: Reason, failures: list[Exception | None], *, report: bool) -> None:
        outcome = Outcome(
            t=self._runner.elapsed,
            reason=reason,
            message=" ".join([REASONS[reason], *map(str, filter(None, failures))]),
            report=report,
            folder=None if self._temporary else printable(str(self.folder.resolve())),
        )
        self.hub.conclude(outcome)

    def _write_report(self) -> None:
        terminal.say(f"Report: {write_up(self._runner.journal)}")

    def _on_events(self, events: Sequence[Event]) -> None:
        self._loop.call_soon_threadsafe(self.hub.announce, events)
        terminal.warn_of(events, self._runner.state.participants)

    def _on_levels(self, levels: Levels) -> None:
        self._loop.call_soon_threadsafe(self.hub.show, levels)


@contextmanager
def open_session(
    plan: Plan,
    source: Source,
    settings: Settings,
    microphones: Microphones | None = None,
    *,
    room: bool = False,
) -> Iterator[Session]:
    """A new or resumed meeting. A replay with no `--out` has a temporary folder."""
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
        meeting.state.speed = None if source.mode == "live" else plan.speed
        runner = Runner(meeting, source, resumed=bool(plan.resume))
        if microphones:
            microphones.keep_in(meeting.folder)
        hub = Hub(runner, settings.page, microphones, room=room)
        yield Session(runner, hub, temporary=temporary, resumed=bool(plan.resume))


async def _failure_of(work: Callable[[], None]) -> Exception | None:
    """Do the work off the event loop, and return how it failed, if it did."""
    try:
        await asyncio.to_thread(work)
    except Exception as failure:
        return failure
    return None
