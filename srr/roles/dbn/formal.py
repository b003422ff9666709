"""The formal roles that Model 3 knows, and what to tell a user who gives others."""

from collections.abc import Sequence

from srr.events import ModelInfo, Notice, Participant
from srr.roles.model import SpeakerMetadata

FORMAL_ROLES = {
    "PM": "project manager",
    "ID": "industrial designer",
    "UI": "user interface designer",
    "ME": "marketing expert",
}
NO_FORMAL_ROLE = len(FORMAL_ROLES)
CUE = "formal roles"
"""The entry in `ModelInfo.cues` of a model that has learnt formal roles."""


def known_roles(metadata: SpeakerMetadata) -> dict[int, int]:
    """Each person's index in `FORMAL_ROLES`. With no project manager, the chair is one."""
    known = {
        person: index
        for person, typed in enumerate(metadata.formal_roles)
        for index, (short, long) in enumerate(FORMAL_ROLES.items())
        if typed and typed.strip().lower() in (short.lower(), long)
    }
    if metadata.chair is not None and 0 not in known.values():
        known[metadata.chair] = 0
    return known


def unused_roles(model: ModelInfo | None, people: Sequence[Participant]) -> list[Notice]:
    """Warnings of the formal roles that a 2011 model is given and cannot use."""
    given = {index: person for index, person in enumerate(people) if person.formal_role}
    if not (model and model.kind == "dbn" and given):
        return []
    if CUE not in model.cues:
        return [_warning("This model has learnt no formal roles, so they do not change its roles.")]
    known = known_roles(
        SpeakerMetadata(formal_roles=tuple(person.formal_role for person in people))
    )
    return [
        _warning(
            f"The model does not know the formal role {person.formal_role!r}, so it counts as "
            f"none. It knows {', '.join(FORMAL_ROLES)}.",
            person.id,
        )
        for index, person in given.items()
        if index not in known
    ]


def _warning(message: str, *ids: str) -> Notice:
    return Notice(t=0.0, code="formal_roles", level="warning", message=message, participants=[*ids])
