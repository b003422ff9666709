"""A file as FFmpeg is allowed to see it."""

import math
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from streamer import wav


def shielded[T](work: Callable[[], T]) -> T:
    """Run work in which FFmpeg reads a view, away from the thread that Ctrl-C interrupts.

    PyAV swallows a KeyboardInterrupt that is raised inside a read, and the read is lost with it.
    """
    if threading.current_thread() is not threading.main_thread():
        return work()
    with ThreadPoolExecutor(1) as helper:
        return helper.submit(work).result()


class View:
    """A file with no name, so judged by its content, whose WAV header has the true length."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._seekable = file, file.seekable()
        self.extent = wav.measure(file) if self._seekable else None
        self.allowance = math.inf
        """The bytes that may yet be read. FFmpeg would search gigabytes of junk, and hoard them."""

    def read(self, count: int) -> bytes:
        if self.allowance <= 0:
            return b""
        content = self._repaired(self.extent, count) if self.extent else self._file.read(count)
        self.allowance -= len(content)
        return content

    def _repaired(self, extent: wav.Extent, count: int) -> bytes:
        start = self._file.tell()
        content = self._file.read(max(min(count, extent.end - start), 0))
        at, repair = extent.repair
        if start >= at + len(repair):
            return content
        repaired = bytearray(content)
        for index, value in enumerate(repair, at - start):
            if 0 <= index < len(repaired):
                repaired[index] = value
        return bytes(repaired)

    def seekable(self) -> bool:
        return self._seekable

    def tell(self) -> int:
        return self._file.tell()

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if self.extent and whence == os.SEEK_END:
            offset, whence = self.extent.end + offset, os.SEEK_SET
        try:
            return self._file.seek(offset, whence)
        except OSError, ValueError:  # a damaged index points outside any file
            return -1
