"""What is served over plain HTTP."""

import asyncio
from http import HTTPStatus

import msgspec

import dashboard
from srr.clock import SAMPLE_RATE
from srr.errors import SrrError
from srr.settings import MAX_HOURS
from streamer.meeting.runner import Runner
from streamer.record.audio import pcm, wav_header
from streamer.server import limits
from streamer.server.messages import Health, schema
from streamer.server.query import Query, Rejected

Content = tuple[bytes, str]
"""A body and its media type."""
JSON = "application/json"
LAGGING = 1.0


def public(path: str) -> Content:
    """What says nothing of the meeting. No path is ever looked up on the disk."""
    if path == "/schema.json":
        return schema(), JSON
    if content := dashboard.files().get(path):
        return content
    raise Rejected(HTTPStatus.NOT_FOUND, "There is no such page.")


def health(runner: Runner, clients: int) -> Content:
    meeting, lag = runner.meeting, round(runner.lag, 3)
    lost = (meeting.lost / SAMPLE_RATE).round(3).tolist()
    report = Health(
        status="disk_full" if meeting.trouble else "lagging" if lag > LAGGING else "ok",
        state=meeting.state.phase,
        t=meeting.analyser.elapsed,
        lag=lag,
        lost_audio=max(lost),
        lost_audio_by_participant=dict(zip(meeting.ids, lost, strict=True)),
        clients=clients,
        last_seq=meeting.journal.last_seq,
    )
    return msgspec.json.encode(report), JSON


async def events(runner: Runner, query: Query) -> Content:
    journal, since = runner.meeting.journal, query.since() or 0
    page = await asyncio.to_thread(
        lambda: journal.lines(journal.offset_after(since), limits.EVENTS_PAGE)
    )
    return page, "application/x-ndjson"


async def audio(runner: Runner, query: Query) -> Content:
    if not runner.source.audible:
        raise Rejected(HTTPStatus.NOT_FOUND, "This meeting has no audio to listen to.")
    start = query.number("start", 0, MAX_HOURS * 3600, default=0)
    seconds = query.number("seconds", 0, limits.MAX_AUDIO_SECONDS, default=10)
    meeting = runner.meeting
    left_out = [i for i, who in enumerate(meeting.ids) if who in meeting.state.excluded]
    try:
        samples = await asyncio.to_thread(runner.source.mix, start, seconds, left_out)
    except SrrError, OSError:
        raise Rejected(HTTPStatus.GONE, "The recording can no longer be read.") from None
    return wav_header(len(samples), 1) + pcm(samples), "audio/wav"
