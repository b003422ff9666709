"""Analyses an upload in a process of its own, so that a live meeting is not slowed.

It reads a `Job`, writes the plan, waits for a line, and then writes its progress, as JSON lines.
"""

import sys
from contextlib import closing, suppress
from typing import Literal

import msgspec
from msgspec import Struct

from srr.errors import SrrError
from streamer.meeting import batch
from streamer.meeting.naming import named
from streamer.settings import Settings
from streamer.settings.python_model import with_python_model
from streamer.signals import interrupt_on_signals
from streamer.sources.opening import open_source


class Job(Struct):
    """The paths and settings of one analysis."""

    sources: list[str]
    settings: Settings


class Status(Struct, kw_only=True):
    """How an upload stands. Times are seconds of the recording."""

    id: str = ""
    state: Literal["receiving", "planned", "analysing", "done", "failed"] = "receiving"
    plan: list[str] = []
    people: list[str] = []
    duration: float | None = None
    done: float = 0.0
    meeting: str | None = None
    """The name of its folder."""
    error: str | None = None


def main() -> None:
    job, status = msgspec.json.decode(sys.stdin.buffer.readline(), type=Job), Status()

    def tell(**changes: object) -> None:
        nonlocal status
        status = msgspec.structs.replace(status, **changes)
        sys.stdout.buffer.write(msgspec.json.encode(status) + b"\n")
        sys.stdout.flush()

    try:
        if sys.argv[1:]:  # the Python file that `srr room --model` named
            job.settings = with_python_model(job.settings, sys.argv[1])
        with closing(open_source(job.sources, job.settings, patient=True)) as source:
            people = [person.name for person in named(source.speakers, job.settings)]
            plan = source.plan.lines() if source.plan else []
            tell(state="planned", plan=plan, people=people, duration=source.duration)
            if sys.stdin.buffer.readline():
                folder = batch.analyse(
                    source, job.settings, None, lambda done: tell(state="analysing", done=done)
                )
                tell(state="done", meeting=folder.name)
    except SrrError as error:
        tell(state="failed", error=str(error))
    except OSError as error:
        tell(state="failed", error=f"srr could not use its disk: {error.strerror or error}.")


if __name__ == "__main__":
    interrupt_on_signals()
    with suppress(KeyboardInterrupt):
        main()
