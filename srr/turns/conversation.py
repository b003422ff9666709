"""Follows a meeting's frames and cuts them into turns."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from srr.clock import to_frames
from srr.frames import Frames, Mic
from srr.turns.baseline import SpeakerBaseline
from srr.turns.buffer import FrameBuffer
from srr.turns.history import History
from srr.turns.prosody import measure
from srr.turns.turn import MAX_PAUSE, Turn
from srr.turns.window import Window

RECENT = to_frames(300)
"""The frames kept. The prosody of a still longer turn is that of its last part."""
DELAY = MAX_PAUSE + 1
"""The frames it takes to tell a pause from the end of a turn."""


@dataclass(slots=True)
class _OpenTurn:
    start: int
    overlap: bool
    floor_start: int


class Conversation:
    """The turn segmenter: it bridges pauses, and tracks open turns and who holds the floor.

    Frames go in with `add`. `advance` moves `now` on as far as `settled`, ending turns.

    ... ────────── now ────── settled ─ 310 ms ─ the latest frame
    """

    def __init__(self, people: int, *, window: int) -> None:
        self.people = people
        self.now = 0
        self.baselines = [SpeakerBaseline() for _ in range(people)]
        self._window = window
        self._keep = max(window, RECENT)
        self._buffer = FrameBuffer(people)
        self._history = History(people)
        self._open: dict[int, _OpenTurn] = {}
        self._ended: deque[Turn] = deque()
        self._finished = 0

    @property
    def settled(self) -> int:
        """The frame up to which no later frame can change a turn."""
        return max(self._buffer.end - DELAY, self._finished)

    @property
    def end(self) -> int:
        """The frames added so far."""
        return self._buffer.end

    @property
    def open(self) -> dict[int, int]:
        """The first frame of each turn that is going on, by person."""
        return {person: turn.start for person, turn in sorted(self._open.items())}

    def widen(self, people: int) -> None:
        self.baselines += [SpeakerBaseline() for _ in range(people - self.people)]
        self.people = people
        self._buffer.widen(people)
        self._history.widen(people)

    def merge(self, person: int, into: int) -> None:
        """Make all that one person has said another's."""
        self._buffer[-1 : self.end].merge(person, into)
        self._history.merge(person, into)
        self._ended = deque(
            replace(turn, person=into) if turn.person == person else turn for turn in self._ended
        )
        if turns := [self._open.pop(who) for who in (person, into) if who in self._open]:
            self._open[into] = min(turns, key=lambda turn: turn.start)

    def blank(self, person: int, mic: Mic) -> None:
        """Forget someone's speech from `now` on, and give their microphone this state."""
        pending = self._buffer[self.now : self.end]
        pending[:] = pending.without(np.arange(self.people) == person, mic)

    def frames(self, start: int, end: int) -> Frames:
        """Frames since five minutes ago, with pauses bridged. Good until the next `add`."""
        return self._buffer[start:end]

    def add(self, frames: Frames) -> None:
        first = self.settled
        self._buffer.append(frames, keep_from=self.now - self._keep)
        _bridge_pauses(self._buffer[first : self._buffer.end])

    def finish(self) -> None:
        """Settle every frame so far, ending the open turns with them."""
        self._finished = self._buffer.end

    def advance(self, to: int) -> list[Turn]:
        """Move on to a settled frame, and return the turns that have ended by it, in order."""
        if to == self.now:
            return []
        speech = np.zeros((to - self.now + 2, self.people), bool)  # with a frame on either side
        speech[0, list(self._open)] = True
        known = self._buffer[self.now : to + (to != self._finished)].speech
        speech[1 : 1 + len(known)] = known
        rows, people = np.nonzero(speech[1:] != speech[:-1])
        starts = speech[rows + 1, people].tolist()
        edges = zip((rows + self.now).tolist(), starts, people.tolist(), strict=True)
        ended: list[Turn] = []
        for (frame, starting), group in groupby(sorted(edges), key=lambda edge: edge[:2]):
            who = [person for *_, person in group]
            if starting and frame < to:
                overlap = bool(self._open)
                self._open |= {person: _OpenTurn(frame, overlap, frame) for person in who}
            elif not starting:
                ended += self._close(who, frame)

        self._history.note(self.now, self._buffer[self.now : to])
        self.now = to
        self._ended += ended
        while self._ended and self._ended[0].end <= to - self._window:
            self._ended.popleft()
        return ended

    def window(self) -> Window:
        """The window that ends now."""
        return Window(
            start=max(self.now - self._window, 0),
            end=self.now,
            ended=tuple(self._ended),
            open=tuple(self._cut(sorted(self._open), self.now)),
            recent=self._buffer[max(self.now - self._keep, 0) : self.now],
            history=self._history,
        )

    def _close(self, who: list[int], end: int) -> list[Turn]:
        turns = self._cut(who, end)
        for turn in turns:
            del self._open[turn.person]
            self.baselines[turn.person].learn(turn.prosody)
        first_start = min(turn.start for turn in turns)
        for waiting in self._open.values():
            if waiting.start > first_start:
                waiting.floor_start = end
        return [replace(turn, open=self.open) for turn in turns] if self._open else turns

    def _cut(self, who: list[int], end: int) -> list[Turn]:
        """These people's open turns, as they stand if they end here."""
        turns = []
        for person in who:
            turn = self._open[person]
            # Of two who start together, the one who goes on holds the floor.
            held_by_another = any(
                other.start < turn.start or (other.start == turn.start and them not in who)
                for them, other in self._open.items()
            )
            floor_start = end if held_by_another else turn.floor_start
            prosody = measure(self._buffer[max(turn.start, end - RECENT) : end], person)
            z = self.baselines[person].z(prosody)
            turns.append(Turn(person, turn.start, end, floor_start, turn.overlap, prosody, z))
        return turns


def windows(blocks: Iterable[Frames], ends: Iterable[int], *, window: int) -> Iterator[Window]:
    """The windows that the live analyser would see at these rising frames of a meeting.

    Past its last frame the meeting is silent.
    """
    blocks = iter(blocks)
    first = next(blocks)
    conversation = Conversation(first.people, window=window)
    conversation.add(first)
    for end in ends:
        while conversation.settled < end:
            block = next(blocks, None)
            conversation.add(Frames.silent(RECENT, first.people) if block is None else block)
        conversation.advance(end)
        yield conversation.window()


def _bridge_pauses(frames: Frames) -> None:
    """Count short pauses as speech, in place. Audio that was not heard is never bridged."""
    speech = frames.speech
    people, rows = np.nonzero((speech[1:] != speech[:-1]).T)
    edges = zip(people.tolist(), (rows + 1).tolist(), strict=True)
    pauses = [
        (person, start, end)
        for (person, start), (same, end) in pairwise(edges)
        if person == same and end - start <= MAX_PAUSE and not speech[start, person]
    ]
    if pauses:
        heard = frames.heard
        for person, start, end in pauses:
            speech[start:end, person] = heard[start:end, person].all()
