"""One connection's packets: the index of the first sample as `<u8`, then samples as `<i2`."""

import asyncio

import numpy as np
from starlette import status

from srr.errors import SrrError
from srr.frames import Samples
from streamer.capture import reader
from streamer.server import limits

_INDEX_BYTES = 8
_FASTEST_CLOCK = 1.01


class BadPacket(SrrError):
    """A packet breaks the format or a limit. `code` closes a websocket."""

    def __init__(self, code: int, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class Stream:
    """One connection of a microphone. It checks each packet against the format and the limits."""

    def __init__(self, number: int, rate: int, rate_limit: limits.RateLimit) -> None:
        self.number = number
        self.ended: asyncio.Future[tuple[int, str]] = asyncio.get_running_loop().create_future()
        """The close code and the reason."""
        self._rate, self._rate_limit = rate, rate_limit
        self._began = reader.now()
        self._next_index = 0

    def decode(self, packet: bytes) -> tuple[int, Samples]:
        """The packet's new samples, and the index of the first. A repeated part is dropped."""
        if len(packet) < _INDEX_BYTES or len(packet) % 2:
            reason = "A packet is binary: a 64-bit index, then whole 16-bit samples."
            raise BadPacket(status.WS_1003_UNSUPPORTED_DATA, reason)
        if not self._rate_limit.allows():
            reason = f"Send at most {limits.PACKETS_A_SECOND} packets a second."
            raise BadPacket(status.WS_1008_POLICY_VIOLATION, reason)
        index = int.from_bytes(packet[:_INDEX_BYTES], "little")
        samples = np.frombuffer(packet, "<i2", offset=_INDEX_BYTES)
        stop, elapsed = index + len(samples), reader.now() - self._began
        if stop / self._rate > elapsed * _FASTEST_CLOCK + limits.MAX_AHEAD:
            reason = (
                "The index is ahead of the clock. Send in real time, at the rate that you gave."
            )
            raise BadPacket(status.WS_1008_POLICY_VIOLATION, reason)
        first, self._next_index = max(index, self._next_index), max(stop, self._next_index)
        return first, samples[first - index :].astype(np.float32) / np.float32(32768)

    def end(self, code: int, reason: str) -> None:
        self.ended.set_result((code, reason))
