"""Users' text, made safe to record and to print."""

import unicodedata


def printable(text: str) -> str:
    """With composed accents, and with none of a file name's stray bytes or control codes."""
    text = unicodedata.normalize("NFC", text)
    return "".join("?" if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
