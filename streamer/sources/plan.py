"""How a recording is read, as lines to print and as a settings file to correct."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import msgspec

from streamer.settings import Settings
from streamer.settings.tracks import TrackSettings
from streamer.text import columns, printable, some

_HEADING = """\
# How the recording was read. To correct it, edit this and analyse again with --config.
# Entries of one name are one person. Delete `left_out` to use a track, and add
# `shared: true` where several people share it. `start` is in seconds, and `drift` in ppm.
"""


@dataclass(frozen=True, slots=True)
class Plan:
    """Which track is whom, from when, and what is left out and why."""

    tracks: Sequence[TrackSettings]
    placed_by: Mapping[str, str] = field(default_factory=dict)
    """What gave each track its start, by its label."""

    def renamed(self, names: Mapping[str, str]) -> Plan:
        """With each person's new name in place of the old, unless two would then be one."""
        if len({name.casefold() for name in names.values()}) < len(names):
            return self
        tracks = [
            msgspec.structs.replace(x, name=names.get(x.name or "", x.name)) for x in self.tracks
        ]
        return replace(self, tracks=tracks)

    def lines(self) -> list[str]:
        """For the user's own eyes: they name files."""
        used = [track for track in self.tracks if not track.left_out]
        rows = [(printable(x.name or ""), printable(x.label), self._remark(x)) for x in used]
        return [*columns(rows, left=(0, 1, 2)), *map(printable, self._left_out())]

    def summary(self) -> str:
        """What was left out, with no file's name. Empty if nothing was."""
        reasons = Counter(track.left_out for track in self.tracks if track.left_out)
        counts = [f"{n} track{'s' * (n > 1)} ({reason})" for reason, n in reasons.items()]
        return printable(f"Left out: {', '.join(counts)}.") if counts else ""

    def to_yaml(self) -> str:
        import yaml

        block = {"tracks": msgspec.to_builtins(self.tracks)}
        return _HEADING + yaml.safe_dump(
            block, allow_unicode=True, sort_keys=False, default_flow_style=None, width=1000
        )

    def _remark(self, track: TrackSettings) -> str:
        remarks = [
            track.shared and "shared by several people",
            track.start and f"from {track.start:.2f} s",
            track.drift and f"clock {track.drift:+.0f} ppm",
        ]
        if (track.start or track.drift) and (reason := self.placed_by.get(track.label)):
            remarks.append(f"by {reason}")
        return ", ".join(remark for remark in remarks if isinstance(remark, str))

    def _left_out(self) -> Iterator[str]:
        by_reason = defaultdict(list)
        for track in self.tracks:
            by_reason[track.left_out].append(track)
        for reason, tracks in by_reason.items():
            if reason and len(tracks) > 1 and len({(x.file, x.track) for x in tracks}) == 1:
                numbers = ", ".join(str(track.channel) for track in tracks)
                yield f"Left out, {reason}: {tracks[0].file} channels {numbers}"
            elif reason:
                yield f"Left out, {reason}: {some([track.label for track in tracks])}"


def settled(settings: Settings, plan: Plan | None) -> Settings:
    """The settings with which the same recording opens alike, with nothing measured again."""
    if plan is None:
        return settings
    capture = msgspec.structs.replace(settings.capture, channels=[])
    return msgspec.structs.replace(settings, tracks=list(plan.tracks), offsets=[], capture=capture)
