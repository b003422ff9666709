"""What the server allows its clients. docs/sharing.md states each limit."""

import time
from http import HTTPStatus

from starlette.exceptions import HTTPException

MAX_MESSAGE = 256 * 1024
"""Bytes in a message to a client."""
MAX_COMMAND = 4 * 1024
"""Bytes in a message from a client of /ws."""
MAX_PACKET = 256 * 1024
"""Bytes in any websocket message from a client."""
MAX_BODY = 512 * 1024
"""Bytes in a request's body, but for an upload."""
COMMANDS_A_SECOND = 10
COMMAND_BURST = 50
MAX_CLIENTS = 2000
"""Open websockets on /ws."""
MAX_CONNECTIONS = MAX_CLIENTS + 500
"""With HTTP requests and unfinished handshakes."""
MAX_DOWNLOADS = 16
"""Responses from /events and /audio under way at once."""
EVENTS_PAGE = 2 * 1024 * 1024
"""Bytes in a response from /events."""
MAX_AUDIO_SECONDS = 30
STALL_SECONDS = 30
"""A client that takes nothing for so long is dropped."""
SEND_BUFFER = 64 * 1024
"""The system's buffer for each client. A large one would hold minutes of stale levels."""
MIN_MIC_RATE, MAX_MIC_RATE = 8_000, 96_000
PACKETS_A_SECOND = 200
PACKET_BURST = 2000
"""Packets from one microphone, as after a stall."""
MAX_AHEAD = 5.0
"""Seconds by which a microphone's index may run ahead of the time since it connected."""
MAX_UPLOADS = 4
UPLOAD_FILES = 2000
UPLOAD_BYTES = 20 * 10**9
DISK_RESERVE = 200 * 10**6
"""Bytes that an upload leaves free, for a live meeting's record."""
FAREWELL = 0.3
"""Seconds that clients get to take the last messages, and again to close."""
REPORT_SECONDS = 10.0
"""Seconds that pages get to fetch their reports before srr exits."""


def check(count: int, most: int, what: str) -> None:
    """Refuse one more of something that has reached its limit."""
    if count >= most:
        message = f"The limit of {most} {what} is reached. Try again later."
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message)


class RateLimit:
    """A token bucket, which fills at `rate` a second up to `burst`."""

    __slots__ = ("_allowance", "_burst", "_last", "_rate")

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._allowance, self._last = burst, time.monotonic()

    def allows(self, amount: float = 1) -> bool:
        now = time.monotonic()
        self._allowance = min(self._allowance + (now - self._last) * self._rate, self._burst)
        self._last = now
        if amount > self._allowance:
            return False
        self._allowance -= amount
        return True
