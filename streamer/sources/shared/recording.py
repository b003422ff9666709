"""A recording with a shared microphone, which is heard once to find the voices on it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from srr.clock import SAMPLE_RATE, to_seconds
from srr.errors import InputError, SettingsError
from srr.events import Notice, Participant
from srr.frontend import FrontEnd
from srr.frontend.diarisation import recorded
from srr.frontend.diarisation.beside import SharedBesideOwn
from srr.frontend.diarisation.recorded import FirstPass, Speech, SpeechLog
from srr.frontend.timeline import TimelineWithProsody
from srr.roster import Roster
from srr.settings import MAX_PEOPLE
from srr.timeline import Span, Timeline
from streamer.blocks import Block
from streamer.settings import Settings
from streamer.sources.shared.base import SharedSource, notice, voices
from streamer.sources.source import Source

_BLOCK_SECONDS = 10
_CROSSTALK = 0.6
"""A voice that speaks with one microphone's wearer for this share of its time is that wearer."""


class _Speaker(NamedTuple):
    person: Participant
    channel: int
    speech: Speech


class SharedRecording(SharedSource):
    """The first pass waits until the speakers are needed, since `read` alone does not need it."""

    def __init__(self, source: Source, settings: Settings) -> None:
        if not source.shared and (source.timeline or len(source.tracks) > 1):
            raise SettingsError(
                f"--people is the count on one shared microphone, and {source.title} has a track "
                "or a timing for each speaker. Leave it out or, if a track is shared, add "
                "`shared: true` to it in tracks.yaml."
            )
        super().__init__(source, settings)
        self._found: list[_Speaker] = []
        self._seconds = 0.0

    @property
    def speakers(self) -> Sequence[Participant]:  # type: ignore[override]
        return [speaker.person for speaker in self._speakers()]

    @property
    def timeline(self) -> Timeline | None:  # type: ignore[override]
        """Who speaks when, for silencing someone's crosstalk in the other channels."""
        return self._timeline(self._speakers()) if self.channels > 1 else None

    def channel_of(self, speaker: int) -> int:
        return self._speakers()[speaker].channel if self.channels > 1 else 0

    def front_end(self) -> FrontEnd:
        parts: dict[int, FrontEnd] = {}
        for channel in self.shared:
            on_it = [speaker for speaker in self._speakers() if speaker.channel == channel]
            timeline = self._timeline(on_it)
            parts[channel] = TimelineWithProsody(timeline, [None] * len(on_it), found_in_audio=True)
        return SharedBesideOwn(self._hearing(), parts) if self.channels > 1 else parts[0]

    def blocks(self, seconds: float) -> Iterator[Block]:
        yield from self._notices()
        yield from map(self._passed_on, self._source.blocks(seconds))

    def first_pass(self, progress: Callable[[float], None] | None = None) -> None:
        if self._found:
            return
        segmenter, own = self._segmenter(), self.channels - len(self.shared)
        most = min((self._people or MAX_PEOPLE) + own, MAX_PEOPLE)
        passes = {channel: FirstPass(segmenter, self._people, most) for channel in self.shared}
        hearing, wearers = self._hearing() if own else None, SpeechLog()
        for samples in self._samples(_BLOCK_SECONDS):
            for channel, each in passes.items():
                each.feed(samples[:, channel])
            if hearing:
                wearers.add(hearing.feed(samples).speech)
            self._seconds += len(samples) / SAMPLE_RATE
            if progress:
                progress(self._seconds)
        if self.channels == 1:
            self._found = self._alone(passes[0])
        else:
            self._found = self._beside_others(passes, wearers)

    def _speakers(self) -> list[_Speaker]:
        self.first_pass()
        return self._found

    def _hearing(self) -> FrontEnd:
        from srr.hearing import Hearing

        return Hearing(self.channels)

    def _alone(self, first: FirstPass) -> list[_Speaker]:
        found = first.finish()
        if first.silent:
            raise InputError(f"{self.title} is silent. Check that it is the right recording.")
        if not found:
            raise InputError(
                f"No speech was found in {self.title}, only other sound such as music or noise. "
                "Check that it is the right recording."
            )
        if len(found) == 1:
            remedy = "" if self._people else "If there are more, say how many with --people. "
            raise InputError(
                f"Only one voice was found in {self.title}, and roles come from how people take "
                f"turns. {remedy}A voice needs about ten seconds of talk to be told from others."
            )
        found += [[]] * ((self._people or 0) - len(found))
        return [_Speaker(p, 0, speech) for p, speech in zip(voices(len(found)), found, strict=True)]

    def _beside_others(self, passes: dict[int, FirstPass], wearers: SpeechLog) -> list[_Speaker]:
        own = [speech for channel, speech in wearers.speakers.items() if channel not in passes]
        roster, speakers = Roster(self._source.speakers), []
        for channel, person in enumerate(self._source.speakers):
            if channel not in passes:
                speakers.append(_Speaker(person, channel, wearers.speakers[channel]))
                continue
            found = [voice for voice in passes[channel].finish() if not _is_crosstalk(voice, own)]
            found += [[]] * ((self._people or 1) - len(found))
            for number, speech in enumerate(found, 1):
                id = person.id if number == 1 else roster.newcomer().id
                voice = Participant(id, f"{person.name} {number}", shared=True)
                roster.join(voice)
                speakers.append(_Speaker(voice, channel, speech))
        return speakers

    def _timeline(self, speakers: Sequence[_Speaker]) -> Timeline:
        spans = [
            Span(speaker.person.id, to_seconds(start), to_seconds(end))
            for speaker in speakers
            for start, end in speaker.speech
        ]
        return Timeline([speaker.person.id for speaker in speakers], spans, self._seconds)

    def _notices(self) -> Iterator[Notice]:
        shared = [speaker for speaker in self._speakers() if speaker.person.shared]
        starts = [recorded.first_sentence(s.speech) for s in shared if s.speech]
        times = ", ".join("{}:{:02}".format(*divmod(int(to_seconds(at)), 60)) for at in starts)
        if starts:
            yield notice(
                "People on one microphone were told apart by voice, which is less sure than "
                f"headsets. They are in the order of their first sentences, at {times}.",
                "info",
            )
        if len(starts) < len(shared):
            yield notice(
                f"No voice was found for the last {len(shared) - len(starts)} of {len(shared)}. "
                "They said little, or sound like someone else and are counted with them. Listen "
                "to the voices in the report before you rely on the names."
            )


def _is_crosstalk(voice: Speech, wearers: Sequence[Speech]) -> bool:
    together = (recorded.seconds_together(voice, wearer) for wearer in wearers if wearer)
    return max(together, default=0) > _CROSSTALK * recorded.seconds(voice)
