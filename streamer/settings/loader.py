"""A YAML loader that reads `Headset #2` as text, where YAML would see a comment."""

import re

import yaml

# One space, then a # that numbers something: `#2`, `#Q3`, or `# 4` at the end of its line.
NUMBER_SIGN = re.compile(r"(?<=\S )#(\w*\d| \d+ *(?![^\r\n\0]))")


class Loader(yaml.SafeLoader):
    """Only unquoted text takes in a number sign. Every other # starts a comment."""

    _in_text = False

    def scan_plain(self) -> yaml.ScalarToken:
        self._in_text = True
        token: yaml.ScalarToken = super().scan_plain()
        self._in_text = False
        return token

    def peek(self, index: int = 0) -> str:
        """The scanner decides by this what a character is, and copies text from the buffer."""
        character: str = super().peek(index)
        hidden = self._in_text and NUMBER_SIGN.match(self.buffer, self.pointer + index)
        return "_" if hidden else character

    def process_empty_scalar(self, mark: yaml.Mark) -> yaml.ScalarEvent:
        """`title: #4` has no text before its number sign."""
        numbered = NUMBER_SIGN.match(self.buffer, (mark.pointer or 0) + 1)
        text = re.split(r"[\r\n\0]|\s#", self.buffer[numbered.start() :])[0] if numbered else ""
        return yaml.ScalarEvent(None, None, (True, False), text, mark, mark)
