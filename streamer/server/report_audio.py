"""The two routes beside a served report, through which it plays its meeting."""

from collections.abc import Callable, Sequence
from pathlib import Path

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from srr.settings import MAX_HOURS
from streamer.outputs.playback import served_script
from streamer.outputs.sound import clip
from streamer.record.folder import AUDIO_LINKS
from streamer.server import query


def routes(
    prefix: str,
    folder_of: Callable[[Request], Path],
    *,
    lasting: Callable[[Request], bool] = lambda request: True,
    middleware: Sequence[Middleware] = (),
) -> list[Route]:
    """`lasting` tells whether the server stays up for long enough to be listened to."""

    # Starlette runs plain functions in a thread.
    def links(request: Request) -> Response:
        script = served_script(folder_of(request), lasting=lasting(request))
        return Response(script, media_type="text/javascript")

    def sound(request: Request) -> Response:
        start, end = (query.number(request, name, 0, MAX_HOURS * 3600) for name in ("from", "to"))
        return Response(clip(folder_of(request), start, end), media_type="audio/wav")

    return [
        Route(f"{prefix}/{AUDIO_LINKS}", links, middleware=middleware),
        Route(f"{prefix}/clip.wav", sound, middleware=middleware),
    ]
