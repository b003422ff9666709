"""The analyser: samples go in, events come out. It does no I/O and reads no clock."""

import math
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from srr import events
from srr.analysis.attribution import NEVER, Attribution
from srr.analysis.recall import frames_of, microphones_of
from srr.analysis.tracker import Tracker, Update
from srr.clock import SAMPLES_PER_FRAME, to_seconds
from srr.errors import InputError
from srr.frames import Frames, Mic, Samples, unheard
from srr.frontend import FrontEnd, LearnsVoices
from srr.roles.custom import as_role_model
from srr.roles.files import load_model
from srr.roles.model import RoleModel
from srr.roster import Roster
from srr.settings import MAX_SPEAKERS, AnalysisSettings
from srr.turns.conversation import DELAY


class Analyser:
    """The analysis of one meeting: front end, roster, turns and roles.

    Events come in order of `t`, the same however the input is cut into blocks. A change to the
    roster is announced with the next events, or at once by `notices`.
    """

    def __init__(
        self,
        participants: Sequence[events.Participant],
        settings: AnalysisSettings | None = None,
        model: object = None,
        front_end: FrontEnd | None = None,
    ) -> None:
        """`model` stands in for the one that the settings name: srr's, or a custom one.

        Without a `front_end`, each participant has a close microphone on a channel of their own.
        """
        self.settings = settings = settings or AnalysisSettings()
        self.model: RoleModel | None = None
        if settings.roles:
            self.model = load_model(settings.model) if model is None else as_role_model(model)
        self.roster = Roster(participants)
        self.on_frames: Callable[[Frames], None] = lambda frames: None
        """Called with the front end's frames of the meeting, those of people left out included."""
        self._front_end, self._channel_each = front_end, front_end is None
        self._channels = len(participants)
        self._attribution = Attribution(self.roster)
        self._tracker = Tracker(self.roster, settings, self.model)
        self._latest = Frames.silent(1, len(participants))  # the front end's
        self._notices: list[events.Notice] = []
        self._samples = 0  # of the meeting
        self._sound_check = 0  # samples before the meeting whose frames are still to come
        self._over = False

    @property
    def front_end(self) -> FrontEnd:
        if self._front_end is None:
            from srr.hearing import Hearing  # a timeline never needs it

            self._front_end = Hearing(self._channels)
        return self._front_end

    @property
    def elapsed(self) -> float:
        """The seconds of the meeting that have been fed."""
        return to_seconds(self._samples // SAMPLES_PER_FRAME)

    @property
    def now(self) -> float:
        """The time up to which events have been given."""
        return to_seconds(self._tracker.conversation.now)

    @property
    def delay(self) -> float:
        """The most seconds by which `now` is behind `elapsed`."""
        return math.ceil(10 * (self.front_end.delay + to_seconds(DELAY)) - 1e-6) / 10

    @property
    def open_turns(self) -> dict[str, float]:
        """The start of each turn that is going on at `now`, by participant."""
        return self._tracker.open

    def feed(self, block: Samples | Frames) -> list[Update]:
        """Take the next 16 kHz samples, shaped (samples, channels), or frames heard earlier."""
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
        channels = len(self.roster.speakers) if self._channel_each else self._channels
        return [update for piece in unheard(samples, channels) for update in self.feed(piece)]

    def calibrate(self, samples: Samples) -> list[events.Notice]:
        """Learn the room from a sound check before the meeting. None of its talk counts.

        Returns what has changed about the microphones and the roster, as notices at time 0.
        """
        frames = self._hear(samples)
        self._sound_check += len(samples) - len(frames) * SAMPLES_PER_FRAME
        if len(frames):
            self._latest = frames[-1:]
            while (unknown := self._attribution.first_unknown(self._latest)) and not unknown[1]:
                self._admit(self.roster.newcomer(), 0)
            self._notices += self._tracker.announce(self._microphones())
        return self.notices()

    def join(self, name: str = "") -> events.Participant:
        """Add a person from here on. Theirs is the next channel, and the next letter."""
        self.roster.check_room()
        if len(self.roster.speakers) >= MAX_SPEAKERS:
            raise InputError(f"{MAX_SPEAKERS} people have joined, which is a meeting's limit.")
        person = self.roster.newcomer(name)
        self._admit(person, self._samples // SAMPLES_PER_FRAME)
        return person

    def leave(self, participant: str) -> None:
        """End someone's time in the meeting here. Their channel stays, and is not listened to."""
        self.roster.index(participant)
        if participant not in self.roster.departed:
            self.roster.leave(participant)
            joined, _ = self._attribution.stays.get(participant, (0, NEVER))
            self._attribution.stays[participant] = joined, self._samples // SAMPLES_PER_FRAME

    def rejoin(self, participant: str) -> None:
        """Take back someone who had left, from here on."""
        person = self.roster.members[self.roster.index(participant)]
        if participant in self.roster.departed:
            self.roster.check_room()
            self._admit(person, self._samples // SAMPLES_PER_FRAME)

    def rename(self, participant: str, name: str) -> None:
        self.roster.index(participant)
        self.roster.rename(participant, name)
        self._notices += self._tracker.tell("renamed", "The name has changed.", participant, name)

    def exclude(self, participant: str, excluded: bool = True) -> None:
        """Leave someone out from here on. Their microphone still tells their voice from others'."""
        person = self.roster.index(participant)
        if excluded == (participant in self.roster.excluded):
            return
        if not excluded:
            self.roster.check_room()
        self.roster.exclude(participant, excluded)
        self._notices += self._tracker.switch(person, Mic(self._microphones().mic[0, person]))

    def merge(self, participant: str, into: str) -> None:
        """Make two participants one person, for the past too. The second's id and name remain."""
        person, kept = self.roster.index(participant), self.roster.index(into)
        if person == kept or events.OTHER_VOICES in (participant, into):
            raise InputError("Only two different people can be merged. Choose another.")
        if (self.roster.excluded | self.roster.departed) & {participant, into}:
            raise InputError("One of them is left out or has left. Take them back in first.")
        self._notices += self._tracker.tell("merged", "They are one person.", participant, into)
        self.roster.merge(participant, into)
        self._tracker.merge(person, kept)

    def notices(self) -> list[events.Notice]:
        """The notices of changes to the roster that have not been given yet."""
        notices, self._notices = self._notices, []
        return notices

    def recall(self, record: Sequence[events.Event]) -> list[events.Turn]:
        """Carry on a meeting from its record. Call it first; `elapsed` is then the record's end.

        Returns the turns that were going on where the record stops, which end there.
        """
        first = len(self.roster.members)
        for event in record:
            self.roster.follow(event)
        self._attribution.stays = dict.fromkeys(self.roster.departed, (0, 0))
        self._channels = len(self.roster.speakers)
        mic = microphones_of(record, self.roster, first)
        cut = self._tracker.recall(frames_of(record, self.roster, first), record, mic)
        self._samples = self._tracker.conversation.end * SAMPLES_PER_FRAME
        return cut

    def levels(self) -> events.Levels:
        """The meters, as of the latest block."""
        level, speaking = self.front_end.meters()
        roster, open = self.roster, self._tracker.open
        people = {
            id: events.PersonLevel(participant=id, level=None, speaking=False, since=open.get(id))
            for id in self._tracker.announced
        }
        for id, db, speaks in zip(roster.speakers, level.tolist(), speaking.tolist(), strict=False):
            id = roster.merged.get(id, id)
            hidden = id in roster.excluded or id in roster.departed
            if id in people and not hidden and not people[id].speaking:
                known = round(db, 1) if math.isfinite(db) else None
                people[id] = replace(people[id], level=known, speaking=speaks)
        if isinstance(self.front_end, LearnsVoices):
            for id, learnt in zip(roster.speakers, self.front_end.learnt().tolist(), strict=False):
                if meter := people.get(roster.merged.get(id, id)):
                    most = max(round(learnt, 2), meter.learnt or 0.0)
                    people[meter.participant] = replace(meter, learnt=most)
        if other := people.get(events.OTHER_VOICES):
            people[other.participant] = replace(other, speaking=bool(self._latest.others[0]))
        return events.Levels(t=self.elapsed, people=list(people.values()))

    def finish(self) -> list[Update | events.End]:
        """End the meeting: open turns close, and the last event is `end`."""
        waiting = self._front_end.finish() if self._front_end else self._latest[:0]
        last = self._follow(self._past_sound_check(waiting))
        self._over = True
        return [*last, *self._tracker.finish(), events.End(t=self.now)]

    def _hear(self, samples: Samples) -> Frames:
        people = len(self.roster.speakers)
        is_audio = samples.ndim == 2 and samples.dtype.kind == "f"
        if not is_audio or (self._channel_each and samples.shape[1] != people):
            raise InputError(
                f"The samples are {samples.dtype} shaped {samples.shape}. Give floats within ±1 "
                f"shaped (samples, {people}): one column for each person."
            )
        self._channels = samples.shape[1]
        return self.front_end.feed(samples)

    def _past_sound_check(self, frames: Frames) -> Frames:
        count = min(self._sound_check // SAMPLES_PER_FRAME, len(frames))
        self._sound_check -= count * SAMPLES_PER_FRAME
        return frames[count:] if count else frames

    def _follow(self, frames: Frames) -> list[Update]:
        """The events of these frames. A new voice joins the roster at its first frame."""
        updates: list[Update] = [*self.notices()]
        if not len(frames):
            return updates
        self.on_frames(frames)
        self._latest = frames[-1:]
        while unknown := self._attribution.first_unknown(frames):
            row, is_other = unknown
            updates += self._track(frames[:row])
            frames = frames[row:]
            other = events.Participant(events.OTHER_VOICES, "Other voices")
            self._admit(
                other if is_other else self.roster.newcomer(), self._tracker.conversation.end
            )
        return updates + self._track(frames)

    def _track(self, frames: Frames) -> list[Update]:
        return self._tracker.add(self._attribution(frames, self._tracker.conversation.end))

    def _admit(self, person: events.Participant, frame: int) -> None:
        self.roster.join(person)
        self._attribution.stays[person.id] = frame, NEVER
        self._tracker.widen()

    def _microphones(self) -> Frames:
        """The latest frame, as the roster now lets it through."""
        return self._attribution(self._latest, self._tracker.conversation.end)
