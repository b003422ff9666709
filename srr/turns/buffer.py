"""The latest frames, addressed by their number in the meeting."""

from srr.frames import Frames, Mic


class FrameBuffer:
    """The recent frames. It grows at its end and forgets its start. Frame -1 is silent."""

    def __init__(self, people: int) -> None:
        self._frames = Frames.silent(1, people)
        self._first = -1
        self.end = 0

    def append(self, frames: Frames, *, keep_from: int) -> None:
        """Add frames. Those before `keep_from` may be forgotten."""
        if self.end + len(frames) - self._first > len(self._frames):
            first = max(keep_from, self._first)
            kept = self[first : self.end]
            self._frames = Frames.silent(len(kept) * 5 // 4 + len(frames), frames.people)
            self._frames[: len(kept)] = kept
            self._first = first
        self._frames[self.end - self._first : self.end - self._first + len(frames)] = frames
        self.end += len(frames)

    def widen(self, people: int) -> None:
        """Add speakers, who were absent until now."""
        self._frames = self._frames.widened(people, Mic.ABSENT)

    def __getitem__(self, span: slice) -> Frames:
        """A view of the frames, good until the next `append`."""
        return self._frames[max(span.start - self._first, 0) : span.stop - self._first]
