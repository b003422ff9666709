"""The routes under /room/meetings: list, open, compare, rename, download and delete."""

from collections.abc import Callable, Collection, Iterable
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Route

from streamer.outputs import write_outputs
from streamer.outputs.renaming import rename
from streamer.outputs.report import render_comparison, render_report
from streamer.record.folder import REPORT
from streamer.record.reading import read_record
from streamer.room import contents, listing
from streamer.server import query, report_audio
from streamer.server.headers import REPORT_HEADERS

PAGE = 20
MOST_COMPARED = 100
_ALL = "/room/meetings"
_ONE = _ALL + "/{id:path}"


def routes(folder: Path, in_use: Callable[[], Collection[Path]]) -> list[Route]:
    """For the meetings under `folder`. `in_use` gives the folders that are being written."""
    past = _Past(folder, in_use)
    return [
        Route(_ALL, past.page),
        Route(f"{_ALL}/comparison.html", past.compare),
        Route(f"{_ONE}/{REPORT}", past.report),
        *report_audio.routes(_ONE, past.folder_of),
        Route(f"{_ONE}/names", past.rename, methods=["POST"]),
        Route(f"{_ONE}/meeting.zip", past.download),
        Route(_ONE, past.delete, methods=["DELETE"]),
    ]


class _Past:
    """The handlers. Starlette runs those that are plain functions in a thread."""

    def __init__(self, folder: Path, in_use: Callable[[], Collection[Path]]) -> None:
        self._folder = folder
        self._in_use = in_use

    def page(self, request: Request) -> Response:
        """The newest `count` meetings that mention `search`, and whether there are more."""
        count = int(query.number(request, "count", 1, 10**6, default=PAGE))
        search = request.query_params.get("search", "")
        found: list[listing.PastMeeting] = []
        for id, folder in listing.newest_first(self._folder):
            meeting = listing.describe(id, folder, running=self._is_running(folder))
            if meeting.mentions(search):
                found.append(meeting)
            if len(found) > count:
                break
        return query.json_response({"meetings": found[:count], "more": len(found) > count})

    def report(self, request: Request) -> Response:
        """Drawn from the record, so that a killed or an older meeting opens too."""
        return _document(render_report(read_record(self.folder_of(request))))

    def compare(self, request: Request) -> Response:
        ids = request.query_params.getlist("id")
        if not 2 <= len(ids) <= MOST_COMPARED:
            raise HTTPException(HTTPStatus.BAD_REQUEST, f"Choose 2 to {MOST_COMPARED} meetings.")
        records = [read_record(folder) for folder in self._find(ids)]
        records.sort(key=lambda record: record.header.started.timestamp())
        return _document(render_comparison(records))

    async def rename(self, request: Request) -> Response:
        names = await query.body(request, dict[str, str])
        changes = await run_in_threadpool(lambda: rename(self._finished(request), names))
        return query.json_response({"changes": changes})

    def download(self, request: Request) -> Response:
        folder = self._finished(request)
        if not (folder / REPORT).exists():
            write_outputs(folder)
        name = quote(request.path_params["id"].rpartition("/")[2], safe="")
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}.zip"}
        return StreamingResponse(contents.zipped(folder), 200, headers, "application/zip")

    def delete(self, request: Request) -> Response:
        return query.json_response({"remaining": contents.delete(self._finished(request))})

    def folder_of(self, request: Request) -> Path:
        return self._find([request.path_params["id"]])[0]

    def _find(self, ids: list[str]) -> list[Path]:
        """An id is looked up in the list, and never joined to a path."""
        folders = listing.folders_by_id(self._folder)
        if not folders.keys() >= set(ids):
            raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such meeting any more.")
        return [folders[id] for id in ids]

    def _finished(self, request: Request) -> Path:
        if self._is_running(folder := self.folder_of(request)):
            raise HTTPException(HTTPStatus.CONFLICT, "This meeting is going on. End it first.")
        return folder

    def _is_running(self, folder: Path) -> bool:
        return folder in map(Path.resolve, self._in_use())


def _document(pieces: Iterable[str]) -> Response:
    return HTMLResponse("".join(pieces), headers=REPORT_HEADERS)
