"""Users' text, made safe to record and to print."""

import unicodedata

_STAND_INS = {"Cc": " ", "Cs": "?"}  # control characters, and a file name's undecodable bytes


def printable(text: str) -> str:
    """On one line, with composed accents, and with nothing that could steer a terminal."""
    text = unicodedata.normalize("NFC", text)
    return "".join(_STAND_INS.get(unicodedata.category(c), c) for c in text)
