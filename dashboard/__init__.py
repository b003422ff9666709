"""The live page and the report, which share their components."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`: Windows' registry often calls a module text/plain, and browsers refuse it.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


@cache
def files() -> Mapping[str, tuple[bytes, str]]:
    """Everything that the page needs: content and media type by URL path. "/" is the page."""
    found = {
        f"/{path.relative_to(STATIC).as_posix()}": (path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in STATIC.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }
    return {path.removesuffix("index.html"): file for path, file in found.items()}
