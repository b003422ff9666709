"""Packs one of the page's modules, its styles and its data into one offline HTML file."""

import html
import posixpath
import re
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from dashboard import files

Kind = Literal["report", "comparison", "personal"]
"""The module in static/report that draws the document."""

_STYLES = ("tokens", "base", "marks", "panels", "timeline", "report")
_IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";$)', re.MULTILINE)
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'self' data: file:; "
    "style-src 'unsafe-inline'; img-src data:; connect-src 'self' data:; "
    "media-src 'self' blob: file:"
)
_json = msgspec.json.Encoder().encode


def render(kind: Kind, title: str, meetings: Iterable[Iterable[object]]) -> Iterator[str]:
    """The pieces of a document. Each meeting's objects are packed as they are read."""
    entry = f"/report/{kind}.js"
    style = "\n".join(_text(f"/style/{name}.css") for name in _STYLES)
    yield f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{html.escape(title)} · srr</title>
<link rel="icon" href="{_data_url("image/svg+xml", _text("/icon.svg"))}">
<style>{style}</style>
<script type="importmap">{_json({"imports": _modules(entry, {})}).decode()}</script>
<body class="report">
<noscript>This report is drawn by JavaScript. Open it in a web browser.</noscript>
"""
    for objects in meetings:
        yield '<script type="application/gzip">'
        yield from _packed(objects)
        yield "</script>\n"
    yield f'<script type="module">import "srr{entry}";</script>\n'


def title_of(start: bytes) -> str | None:
    """The title of a document that `render` wrote, from its first bytes. None for any other."""
    found = re.search("^<title>(.*) · srr</title>$".encode(), start, re.MULTILINE)
    return html.unescape(found[1].decode(errors="replace")) if found else None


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
