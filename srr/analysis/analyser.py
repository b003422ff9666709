"""The analyser: samples or frames go in, events come out. It does no I/O and reads no clock."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from srr import events
from srr.analysis import microphones
from srr.analysis.recall import frames_of, microphones_of, prosody_of
from srr.analysis.updates import roles_event
from srr.clock import SAMPLES_PER_FRAME, to_frames, to_seconds
from srr.errors import InputError
from srr.frames import Frames, Mic, Samples, unheard
from srr.roles.files import load_model
from srr.roles.model import RoleModel, SpeakerMetadata
from srr.roster import check_count, find
from srr.settings import AnalysisSettings
from srr.turns.conversation import Conversation
from srr.turns.prosody import MEASURES
from srr.turns.talk import TalkTally
from srr.turns.turn import Turn

if TYPE_CHECKING:
    from srr.hearing import Hearing

Update = events.Turn | events.Roles | events.Notice


class Analyser:
    """One meeting. Events come in order of `t`, the same however the input is cut into blocks."""

    def __init__(
        self,
        participants: Sequence[events.Participant],
        settings: AnalysisSettings | None = None,
        model: RoleModel | None = None,
    ) -> None:
        """`model` stands in for the one that the settings name."""
        check_count(len(participants))
        self.settings = settings = settings or AnalysisSettings()
        self.model = (model or load_model(settings.model)) if settings.roles else None
        self._ids = [person.id for person in participants]
        self._cast = SpeakerMetadata(
            chair=None if settings.chair is None else find(participants, settings.chair),
            formal_roles=tuple(person.formal_role for person in participants),
        )
        self._people = people = len(participants)
        self._hop = to_frames(settings.hop)
        self._conversation = Conversation(people, window=to_frames(settings.window))
        self._tally = TalkTally(people)
        self._hearing: Hearing | None = None
        self._excluded = np.zeros(people, bool)
        self._mic = np.full(people, Mic.HEARD, np.int8)
        self._samples = 0  # of the meeting
        self._sound_check = 0  # samples before the meeting whose frames are still to come
        self._over = False

    @property
    def elapsed(self) -> float:
        """The seconds of the meeting that have been fed."""
        return to_seconds(self._samples // SAMPLES_PER_FRAME)

    @property
    def now(self) -> float:
        """The time up to which events have been given: at most 0.5 s behind `elapsed`."""
        return to_seconds(self._conversation.now)

    def feed(self, block: Samples | Frames) -> list[Update]:
        """Take the next 16 kHz samples, shaped (samples, people), or a timeline's next frames."""
        if self._over:
            raise InputError("This meeting has been finished. Make a new Analyser for the next.")
        if isinstance(block, Frames):
            self._samples += len(block) * SAMPLES_PER_FRAME
            return self._follow(block)
        frames = self._past_sound_check(self._hear(block))
        self._samples += len(block)
        return self._follow(frames)

    def skip(self, samples: int) -> list[Update]:
        """Run the clock on through a stretch in which nobody was heard."""
        return [update for piece in unheard(samples, self._people) for update in self.feed(piece)]

    def calibrate(self, samples: Samples) -> list[events.Notice]:
        """Learn the room from a sound check before the meeting. None of its talk counts.

        Returns what has changed about the microphones, as notices at time 0.
        """
        frames = self._hear(samples)
        self._sound_check += len(samples) - len(frames) * SAMPLES_PER_FRAME
        latest = frames[-1:].without(self._excluded, Mic.EXCLUDED)
        return self._microphone_changes(latest, 0) if len(latest) else []

    def exclude(self, participant: str, excluded: bool = True) -> None:
        """Leave someone out from here on. Their microphone still tells their voice from others'."""
        if participant not in self._ids:
            raise InputError(f"Nobody has the id {participant!r}. Choose from {self._ids}.")
        self._excluded[self._ids.index(participant)] = excluded

    def recall(self, record: Sequence[events.Event]) -> None:
        """Carry on a meeting from its record. Call it first; `elapsed` is then the record's end."""
        for frames in frames_of(record, self._ids):
            self._samples += len(frames) * SAMPLES_PER_FRAME
            self._conversation.add(frames)
            self._advance(self._conversation.settled)
        self._conversation.finish()
        for person, prosody, length in prosody_of(record, self._ids):
            self._conversation.usual[person].learn(prosody)
            self._tally.note_voice(person, prosody, length)
        self._advance(self._conversation.settled)
        self._mic = microphones_of(record, self._ids)
        self._excluded |= self._mic == Mic.EXCLUDED

    def levels(self) -> events.Levels:
        """The meters, as of the latest block."""
        latest = self._samples // SAMPLES_PER_FRAME
        if self._hearing:
            level, speaking = self._hearing.meters()
        else:
            level = np.full(self._people, np.nan)
            speaking = self._conversation.frames(latest - 1, latest).speech[0]
        people = []
        for person, hidden in enumerate(self._excluded.tolist()):
            since = self._conversation.open_since(person)
            people.append(
                events.PersonLevel(
                    participant=self._ids[person],
                    level=None if hidden else _known(float(level[person]), 1),
                    speaking=bool(speaking[person]) and not hidden,
                    since=None if since is None else to_seconds(since),
                )
            )
        return events.Levels(t=self.elapsed, people=people)

    def finish(self) -> list[Update | events.End]:
        """End the meeting: open turns close, and the last event is `end`."""
        last = self._follow(self._past_sound_check(self._hearing.finish())) if self._hearing else []
        self._conversation.finish()
        self._over = True
        return [*last, *self._catch_up(), events.End(t=self.now)]

    def _hear(self, samples: Samples) -> Frames:
        if samples.ndim != 2 or samples.shape[1] != self._people or samples.dtype.kind != "f":
            raise InputError(
                f"The samples are {samples.dtype} shaped {samples.shape}. Give floats within ±1 "
                f"shaped (samples, {self._people}): one column for each person."
            )
        if self._hearing is None:
            from srr.hearing import Hearing  # a timeline never needs it

            self._hearing = Hearing(self._people)
            # Once glibc has freed a block this large it keeps smaller ones for reuse, rather than
            # asking the kernel for each temporary array: a quarter of the time on a long file.
            np.empty(30 << 20, np.uint8)
        return self._hearing.feed(samples)

    def _past_sound_check(self, frames: Frames) -> Frames:
        count = min(self._sound_check // SAMPLES_PER_FRAME, len(frames))
        self._sound_check -= count * SAMPLES_PER_FRAME
        return frames[count:] if count else frames

    def _follow(self, frames: Frames) -> list[Update]:
        if self._excluded.any():
            frames = frames.without(self._excluded, Mic.EXCLUDED)
        self._conversation.add(frames)
        return self._catch_up()

    def _catch_up(self) -> list[Update]:
        """The events up to the latest settled frame."""
        conversation, updates = self._conversation, []
        while conversation.now < conversation.settled:
            due = (conversation.now // self._hop + 1) * self._hop
            updates += self._advance(min(due, conversation.settled))
            if conversation.now == due:
                window = conversation.window()
                talk = self._tally.talk(window)
                updates.append(
                    roles_event(
                        window, talk, self._ids, model=self.model, cast=self._cast, hop=self._hop
                    )
                )
        return updates

    def _advance(self, to: int) -> list[Update]:
        start = self._conversation.now
        if to == start:
            return []
        updates: list[Update] = [self._turn_event(turn) for turn in self._conversation.advance(to)]
        frames = self._conversation.frames(start, to)
        self._tally.note_frames(frames)
        updates += self._microphone_changes(frames, start)
        return sorted(updates, key=lambda update: update.t)

    def _microphone_changes(self, frames: Frames, start: int) -> list[events.Notice]:
        before, self._mic = self._mic, frames.mic[-1].copy()
        return list(microphones.changes(before, frames.mic, start, self._ids))

    def _turn_event(self, turn: Turn) -> events.Turn:
        after, monologue = self._tally.note_turn(turn)
        prosody = zip(MEASURES, turn.prosody.tolist(), strict=True)
        return events.Turn(
            t=to_seconds(turn.end),
            participant=self._ids[turn.person],
            start=to_seconds(turn.start),
            end=to_seconds(turn.end),
            floor_from=to_seconds(turn.floor_start) if turn.floor_frames else None,
            after=None if after is None else self._ids[after],
            monologue=to_seconds(monologue),
            overlap=turn.overlap,
            **{name: _known(value, 2) for name, value in prosody},  # type: ignore[arg-type]
        )


def _known(value: float, digits: int) -> float | None:
    return round(value, digits) if math.isfinite(value) else None
