"""Many meetings in parallel. One that fails is reported, and the rest go on."""

import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import joblib

from srr.errors import InputError, SrrError
from streamer.bulk.summary import summarise
from streamer.meeting import batch
from streamer.outputs.combined import write_combined
from streamer.progress import progress_bar
from streamer.record.folder import REPORT, check_free, clear_unfinished, new_folder
from streamer.settings import Settings
from streamer.sources.opening import ami_id, open_source, timings_of
from streamer.sources.timeline import meetings_in
from streamer.text import printable

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Job:
    source: str
    folder: Path


@dataclass(frozen=True, slots=True)
class Outcome:
    job: Job
    ok: bool
    lines: list[str]


def analyse_each(
    sources: Sequence[str], settings: Settings, out: Path | None, *, jobs: int | None, yes: bool
) -> bool:
    """Whether every meeting was analysed."""
    if "-" in sources:
        raise InputError("A pipe is one meeting. Give it alone, without --each.")
    if out is None:
        with new_folder(None, "batch") as out:
            return analyse_each(sources, settings, out, jobs=jobs, yes=yes)
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    planned = list(plan(sources, out))
    refused = [outcome for job in planned if (outcome := _prepare(job, yes))]
    stopped = {outcome.job for outcome in refused}
    ready = [job for job in planned if job not in stopped]
    failed = []
    with progress_bar("Meetings") as show:
        show(0, len(planned))
        for done, outcome in enumerate(_outcomes(refused, ready, settings, jobs), 1):
            text = "\n    ".join(map(printable, outcome.lines))
            print(f"[{done}/{len(planned)}] {text}", file=sys.stdout if outcome.ok else sys.stderr)
            sys.stdout.flush()
            failed += [] if outcome.ok else [printable(outcome.job.source)]
            show(done, len(planned))
    print(f"Analysed {len(planned) - len(failed)} of {len(planned)} meetings.", flush=True)
    if len(failed) < len(planned):
        tables = ", ".join(map(str, write_combined(out)))
        print(f"Combined tables: {tables or f'none, since {out} has others of the same name.'}")
    if failed:
        print(f"srr: not analysed: {', '.join(failed)}", file=sys.stderr)
    return not failed


def plan(sources: Sequence[str], out: Path) -> Iterator[Job]:
    """A job for each meeting, with folders that differ even where letter case does not count."""
    used = set()
    for source, name in (pair for typed in dict.fromkeys(sources) for pair in _meetings(typed)):
        name = re.sub(r"[^\w.-]+", "-", printable(name))[:60].strip(".-") or "meeting"
        name = f"meeting-{name}" if _WINDOWS_DEVICE.fullmatch(name) else name
        options = (name if number == 1 else f"{name}-{number}" for number in count(1))
        name = next(option for option in options if option.casefold() not in used)
        used.add(name.casefold())
        yield Job(source, out / name)


def _meetings(source: str) -> list[tuple[str, str]]:
    """The SOURCE and a name for each meeting that this one stands for."""
    path, chosen = timings_of(source) or (Path(source), "")
    if chosen is None:
        with suppress(SrrError, OSError):  # its job will say what is wrong
            if len(names := list(meetings_in(path))) > 1:
                return [(f"{source}#{name}", name) for name in names]
    name = ami_id(source) or chosen or (path.resolve().name if path.is_dir() else path.stem)
    return [(source, name)]


def _prepare(job: Job, yes: bool) -> Outcome | None:
    """What cannot be left to a worker, which has no terminal to ask at. Gives any failure."""
    try:
        check_free(job.folder)
        if id := ami_id(job.source):
            from streamer.ami.fetching import ensure

            ensure(id, yes=yes)
    except (SrrError, OSError) as error:
        return _failure(job, error)
    return None


def _outcomes(
    refused: list[Outcome], ready: list[Job], settings: Settings, jobs: int | None
) -> Iterator[Outcome]:
    yield from refused
    waiting = dict.fromkeys(ready)
    workers = max(min(jobs or joblib.cpu_count(), len(ready)), 1)
    parallel = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)
    try:
        with tempfile.TemporaryDirectory(prefix="srr-", ignore_cleanup_errors=True) as scratch:
            for outcome in parallel(joblib.delayed(_run)(job, settings, scratch) for job in ready):
                del waiting[outcome.job]
                yield outcome
    except BrokenProcessPool:
        cause = "A worker was killed, perhaps for memory. Try again with fewer --jobs."
        yield from (_failure(job, InputError(cause)) for job in waiting)
    finally:
        for job in waiting:  # joblib stops its workers by killing them
            clear_unfinished(job.folder)


def _run(job: Job, settings: Settings, scratch: str) -> Outcome:
    # A worker that is killed cannot remove what it has unpacked, so that goes where its parent can.
    usual, tempfile.tempdir = tempfile.tempdir, scratch
    try:
        source = open_source([job.source], settings)
        folder = batch.analyse(source, settings, job.folder)
        summary = summarise(folder)
    except Exception as error:  # even a fault of ours must not cost the other meetings
        return _failure(job, error)
    finally:
        tempfile.tempdir = usual
    plan = source.plan.lines() if source.plan else []
    return Outcome(job, True, [f"{summary.headline}: {folder / REPORT}", *plan, *summary.notes])


def _failure(job: Job, error: Exception) -> Outcome:
    cause = str(error) if isinstance(error, SrrError | OSError) else repr(error)
    return Outcome(job, False, [f"{job.source} failed.", cause])
