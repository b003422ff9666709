"""Reports: the page's own modules and a meeting's events, packed into one offline HTML file."""

import html
import posixpath
import re
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import msgspec

from dashboard import files
from srr.events import Event, Header, Participant, Roles, Track, Turn

Recorded = tuple[Header, Sequence[Participant], Iterable[Event]]

_STYLES = ("tokens", "base", "marks", "panels", "timeline", "report")
_IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";$)', re.MULTILINE)
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
    "img-src data:; connect-src data:; media-src 'self' file:"
)
_json = msgspec.json.Encoder().encode


def render_report(
    header: Header,
    participants: Sequence[Participant],
    events: Iterable[Event],
    audio: Sequence[Track],
) -> Iterator[str]:
    """The pieces of one meeting's report. The paths of `audio` are URLs."""
    return _document(header.title, "/report/report.js", [(header, participants, events)], audio)


def render_comparison(meetings: Sequence[Recorded]) -> Iterator[str]:
    """The pieces of a report on how a group changes over its meetings."""
    return _document(f"{len(meetings)} meetings compared", "/report/comparison.js", meetings, [])


def _document(
    title: str, entry: str, meetings: Sequence[Recorded], audio: Sequence[Track]
) -> Iterator[str]:
    style = "\n".join(_text(f"/style/{name}.css") for name in _STYLES)
    yield f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{html.escape(title)} · srr</title>
<link rel="icon" href="{_data_url("image/svg+xml", _text("/icon.svg"))}">
<style>{style}</style>
<script type="importmap">{_json({"imports": _modules(entry, {})}).decode()}</script>
<body class="report">
<noscript>This report is drawn by JavaScript. Open it in a web browser.</noscript>
"""
    for header, participants, events in meetings:
        # The header's own tracks are paths on this machine: only the URLs given are passed on.
        opening = msgspec.structs.replace(header, participants=participants, audio=audio)
        yield '<script type="application/gzip">'
        yield from _packed(chain([opening], map(_drawn, events)))
        yield "</script>\n"
    yield f'<script type="module">import "srr{entry}";</script>\n'


def _drawn(event: Event) -> object:
    """An event without the detail that a report does not draw."""
    match event:
        case Turn():
            kept = ("t", "participant", "start", "end", "after", "monologue", "overlap")
            return {"type": "turn"} | {name: getattr(event, name) for name in kept}
        case Roles():
            people = [
                msgspec.structs.replace(
                    person, p=person.p and {role: round(p, 3) for role, p in person.p.items()}
                )
                for person in event.people
            ]
            return msgspec.structs.replace(event, people=people)
    return event


def _packed(records: Iterable[object]) -> Iterator[str]:
    """JSON lines, gzipped, in base 64: an alphabet in which users' text cannot close a tag."""
    gzip = zlib.compressobj(level=4, wbits=31)
    pending = b""
    for record in records:
        pending += gzip.compress(_json(record) + b"\n")
        if whole := len(pending) // 3 * 3:
            yield b64encode(pending[:whole]).decode()
            pending = pending[whole:]
    yield b64encode(pending + gzip.flush()).decode()


def _modules(path: str, found: dict[str, str]) -> dict[str, str]:
    """Add a module and all that it imports to an import map.

    A relative import means nothing inside a data: URL, so each becomes a name in the map.
    """

    def named(relative: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative[0]))
        if f"srr{imported}" not in found:
            _modules(imported, found)
        return f"srr{imported}"

    found[f"srr{path}"] = _data_url("text/javascript", _IMPORT.sub(named, _text(path)))
    return found


def _text(path: str) -> str:
    return files()[path][0].decode().replace("\r\n", "\n")


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{b64encode(text.encode()).decode()}"
