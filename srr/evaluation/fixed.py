"""Scoring of a trained model, and its overlap with the meetings that it is scored on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from srr.corpus.ami import series
from srr.corpus.fingerprints import trained_fingerprints, trained_ids
from srr.corpus.meeting import LabelledMeeting
from srr.events import ModelInfo
from srr.roles.model import RoleModel, judge
from srr.training.targets import Clip, ClipEstimate, Protocol, clip_roles, window_for, windows_on


@dataclass(frozen=True, slots=True, eq=False)
class FixedModel:
    """A trained model, scored as it is on the windows that the analyser would give it."""

    model: RoleModel

    def extract(self, meeting: LabelledMeeting, protocol: Protocol) -> dict[Clip, ClipEstimate]:
        spans = {clip: window_for(clip, protocol) for clip in clip_roles(meeting)}
        p = {
            span: judge(self.model, window, meeting.metadata).p
            for span, window in windows_on(meeting, spans.values())
        }
        return {clip: ClipEstimate(p[span], p[span].argmax(axis=1)) for clip, span in spans.items()}


def training_overlap(
    info: ModelInfo, meetings: Sequence[LabelledMeeting], speakers: Mapping[str, Sequence[str]]
) -> tuple[list[str], list[str]]:
    """The meetings that the model was trained on, and the others in which it meets a speaker again.

    `speakers` says who is in each meeting, these and the model's, as far as that is known.
    """

    def marks(id: str) -> set[str]:
        return {*speakers.get(id, ()), series(id) or id}

    ids, fingerprints = trained_ids(info), trained_fingerprints(info)
    known = {mark for id in ids for mark in marks(id)}
    trained_on = [m.id for m in meetings if m.id in ids or m.fingerprint in fingerprints]
    return trained_on, [m.id for m in meetings if m.id not in trained_on and marks(m.id) & known]
