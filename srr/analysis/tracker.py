"""Turns the roster's frames into events: turns, role updates and microphone notices."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from srr import events
from srr.analysis import microphones
from srr.analysis.recall import prosody_of
from srr.analysis.updates import roles_event
from srr.clock import to_frames, to_seconds
from srr.errors import ModelError
from srr.frames import Frames, Mic
from srr.roles.model import RoleModel, SpeakerMetadata
from srr.roster import Roster, find
from srr.settings import AnalysisSettings
from srr.turns.conversation import Conversation
from srr.turns.prosody import MEASURES
from srr.turns.talk import TalkTally
from srr.turns.turn import Turn

Update = events.Turn | events.Roles | events.Notice


class Tracker:
    """The part of the analysis that follows the front end. Its columns are the roster's members."""

    def __init__(self, roster: Roster, settings: AnalysisSettings, model: RoleModel | None) -> None:
        people = len(roster.members)
        self.conversation = Conversation(people, window=to_frames(settings.window))
        self._roster, self._model = roster, model
        self._model_failed = False
        self._chair = None if settings.chair is None else find(roster.members, settings.chair)
        self._hop = to_frames(settings.hop)
        self._tally = TalkTally(people)
        self._mic = np.full(people, Mic.HEARD, np.int8)  # as last announced
        self._joined = {person.id for person in roster.members}

    @property
    def announced(self) -> list[str]:
        """The ids of the participants whom the events so far have introduced."""
        return [person.id for person in self._roster.participants if person.id in self._joined]

    @property
    def open(self) -> dict[str, float]:
        """The start of each turn that is going on, by id."""
        return self._by_id(self.conversation.open)

    def add(self, frames: Frames) -> list[Update]:
        """The events up to the latest frame that these settle."""
        self.conversation.add(frames)
        return self._catch_up()

    def finish(self) -> list[Update]:
        self.conversation.finish()
        return self._catch_up()

    def widen(self) -> None:
        """Make room for the roster's new members."""
        people = len(self._roster.members)
        self.conversation.widen(people)
        self._tally.widen(people)
        self._mic = np.pad(self._mic, (0, people - len(self._mic)), constant_values=Mic.ABSENT)

    def merge(self, person: int, into: int) -> None:
        self.conversation.merge(person, into)
        self._tally.merge(person, into)
        self._mic[person] = Mic.ABSENT
        self._chair = into if self._chair == person else self._chair

    def announce(self, frames: Frames) -> list[events.Notice]:
        """The notices of how microphones change in these frames, which start now."""
        return self._changes(frames.mic, self.conversation.now)

    def switch(self, person: int, mic: Mic) -> list[events.Notice]:
        """Change someone's microphone state at once, without waiting for more frames."""
        self.conversation.blank(person, mic)
        states = self._mic.copy()
        states[person] = mic
        return self._changes(states[None], self.conversation.now)

    def tell(self, code: events.NoticeCode, text: str, id: str, value: str) -> list[events.Notice]:
        """A notice about someone, unless the one that introduces them is still to come."""
        t = to_seconds(self.conversation.now)
        notice = events.Notice(
            t=t, code=code, level="info", message=text, participants=[id], value=value
        )
        return [notice] if id in self._joined else []

    def recall(
        self, blocks: Iterable[Frames], record: Sequence[events.Event], mic: NDArray[np.int8]
    ) -> list[events.Turn]:
        """Go through a record's frames again, and return the turns that it does not hold."""
        self.widen()
        conversation = self.conversation
        for frames in blocks:
            conversation.add(frames)
            self._advance(conversation.settled)
        conversation.finish()
        for person, prosody, length in prosody_of(record, self._roster):
            conversation.baselines[person].learn(prosody)
            self._tally.note_prosody(person, prosody, length)
        last = self._advance(conversation.settled)
        self._mic, self._joined = mic, {person.id for person in self._roster.members}
        written = {(e.participant, e.end) for e in record if isinstance(e, events.Turn)}
        turns = [
            e for e in last if isinstance(e, events.Turn) and e.t == to_seconds(conversation.now)
        ]
        return [turn for turn in turns if (turn.participant, turn.end) not in written]

    def _catch_up(self) -> list[Update]:
        conversation, updates = self.conversation, []
        while conversation.now < conversation.settled:
            due = (conversation.now // self._hop + 1) * self._hop
            updates += self._advance(min(due, conversation.settled))
            if conversation.now == due and self._joined:
                updates += self._update()
        return updates

    def _update(self) -> list[Update]:
        """A role update. While the model fails there are no roles, and one notice says why."""
        failed_before, self._model_failed = self._model_failed, False
        try:
            return [self._roles(self._model)]
        except ModelError as error:
            self._model_failed, update = True, self._roles(None)
            message = f"{error} There are no roles while it fails."
            notice = events.Notice(
                t=update.t, code="model_failed", level="warning", message=message, participants=[]
            )
            return [update] if failed_before else [notice, update]

    def _roles(self, model: RoleModel | None) -> events.Roles:
        members, window = self._roster.members, self.conversation.window()
        metadata = SpeakerMetadata(self._chair, tuple(person.formal_role for person in members))
        ids, talk = [person.id for person in members], self._tally.talk(window)
        shared = [person.shared for person in members]
        update = roles_event(window, talk, ids, model, metadata, self._hop, shared)
        announced = self.announced
        update.people = [person for person in update.people if person.participant in announced]
        update.open = self.open
        return update

    def _advance(self, to: int) -> list[Update]:
        start = self.conversation.now
        if to == start:
            return []
        updates: list[Update] = [self._turn_event(turn) for turn in self.conversation.advance(to)]
        frames = self.conversation.frames(start, to)
        self._tally.note_frames(frames)
        updates += self._changes(frames.mic, start)
        return sorted(updates, key=lambda update: update.t)

    def _changes(self, mic: NDArray[np.int8], start: int) -> list[events.Notice]:
        before, self._mic = self._mic, mic[-1].copy()
        notices = list(microphones.changes(before, mic, start, self._roster.members))
        self._joined.update(id for notice in notices for id in notice.participants)
        return notices

    def _turn_event(self, turn: Turn) -> events.Turn:
        after, monologue = self._tally.note_turn(turn)
        members = self._roster.members
        prosody = [round(v, 2) if math.isfinite(v) else None for v in turn.prosody.tolist()]
        return events.Turn(
            t=to_seconds(turn.end),
            participant=members[turn.person].id,
            start=to_seconds(turn.start),
            end=to_seconds(turn.end),
            floor_from=to_seconds(turn.floor_start) if turn.floor_frames else None,
            after=None if after is None else members[after].id,
            monologue=to_seconds(monologue),
            overlap=turn.overlap,
            open=self._by_id(turn.open),
            **dict(zip(MEASURES, prosody, strict=True)),
        )

    def _by_id(self, frames: dict[int, int]) -> dict[str, float]:
        return {self._roster.members[person].id: to_seconds(at) for person, at in frames.items()}
