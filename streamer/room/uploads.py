"""The routes that take a recording, a folder or a transcript, and analyse it."""

import asyncio
from http import HTTPStatus

from msgspec import Struct
from msgspec.structs import asdict, replace
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from streamer.room.upload import Upload
from streamer.server import limits, query
from streamer.settings import Name, People, Settings
from streamer.settings.python_model import with_model_of


class Options(Struct, forbid_unknown_fields=True):
    """What the home page may say about an upload."""

    title: Name | None = None
    names: list[Name] = []
    exclude: list[Name] = []
    people: People | None = None
    keep_audio: bool = False


class Uploads:
    """The room's uploads, by id, and their routes."""

    def __init__(self, settings: Settings) -> None:
        analysis = replace(settings.analysis, chair=None)  # the room's chair may not be in it
        self._settings = with_model_of(
            settings, Settings(**asdict(analysis), segmentation_model=settings.segmentation_model)
        )
        self._uploads: dict[str, Upload] = {}
        one = "/room/uploads/{id}"
        self.routes = [
            Route("/room/uploads", self._create, methods=["POST"]),
            Route(one, self._status),
            Route(one, self._delete, methods=["DELETE"]),
            Route(f"{one}/plan", self._plan, methods=["POST"]),
            Route(f"{one}/analyse", self._analyse, methods=["POST"]),
            Route(
                one + "/files/{name:path}",
                self._receive,
                methods=["PUT"],
                max_body_size=limits.UPLOAD_BYTES,
            ),
        ]

    async def close(self) -> None:
        await asyncio.gather(*(upload.close() for upload in self._uploads.values()))

    async def _create(self, request: Request) -> Response:
        """The oldest upload that is not being analysed makes way for a new one."""
        idle = [id for id, each in self._uploads.items() if each.status.state != "analysing"]
        limits.check(len(self._uploads) - len(idle), limits.MAX_UPLOADS, "analyses at once")
        upload = Upload()
        self._uploads[upload.status.id] = upload
        if len(self._uploads) > limits.MAX_UPLOADS:
            await self._uploads.pop(idle[0]).close()
        return query.json_response(upload.status)

    async def _status(self, request: Request) -> Response:
        return query.json_response(self._find(request).status)

    async def _delete(self, request: Request) -> Response:
        await self._uploads.pop(self._find(request).status.id).close()
        return Response(status_code=HTTPStatus.NO_CONTENT)

    async def _receive(self, request: Request) -> Response:
        upload, size = self._find(request), request.headers.get("Content-Length")
        if size is None or "Transfer-Encoding" in request.headers:
            raise HTTPException(HTTPStatus.LENGTH_REQUIRED, "Send the file with its length.")
        await upload.receive(request.path_params["name"], int(size), request.stream())
        return Response(status_code=HTTPStatus.NO_CONTENT)

    async def _plan(self, request: Request) -> Response:
        upload, options = self._find(request), await query.body(request, Options)
        given = {name: value for name, value in asdict(options).items() if value}
        await upload.plan(replace(self._settings, **given))
        return query.json_response(upload.status)

    async def _analyse(self, request: Request) -> Response:
        upload = self._find(request)
        upload.analyse()
        return query.json_response(upload.status)

    def _find(self, request: Request) -> Upload:
        if upload := self._uploads.get(request.path_params["id"]):
            return upload
        raise HTTPException(HTTPStatus.NOT_FOUND, "This upload is gone. Drop the files again.")
