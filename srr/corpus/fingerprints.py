"""How a model notes its meetings: by id, and a user's own as `id#fingerprint`.

An id such as `meeting` does not tell one user's recording from another. A fingerprint does, under
any name, and holds neither sound nor anyone's name.
"""

import re
from hashlib import blake2b

from srr.events import ModelInfo

_NOTED = re.compile(r"(.*)#([0-9a-f]{16})", re.DOTALL)


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=8).hexdigest()


def noted(id: str, fingerprint: str | None) -> str:
    return f"{id}#{fingerprint}" if fingerprint else id


def trained_ids(model: ModelInfo) -> list[str]:
    return [match[1] if (match := _NOTED.fullmatch(note)) else note for note in model.meetings]


def trained_fingerprints(model: ModelInfo) -> dict[str, str]:
    """The id that each fingerprint had in training."""
    return {match[2]: match[1] for match in map(_NOTED.fullmatch, model.meetings) if match}
