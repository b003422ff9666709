"""The settings of the server."""

import re
from typing import Annotated

from msgspec import Meta, Struct

DEFAULT_PORT = 8765
DEFAULT_JOIN_PORT = 8766


class ServerSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Where the page and the websocket are served, and to whom."""

    host: str | None = None
    """By default 127.0.0.1. Any address but loopback needs tokens.

    The port for phones is on every address, unless this is given.
    """
    port: Annotated[int, Meta(ge=0, le=65535)] | None = None
    """By default 8765, or a free port if that is busy. 0 takes any free port."""
    join_port: Annotated[int, Meta(ge=0, le=65535)] | None = None
    """The port for phones: by default 8766, or a free port if that is busy or `port` is 0."""
    browser: bool = True
    """Open the page on starting."""
    hostnames: list[str] = []
    """Other names by which people reach this machine. Giving any makes tokens needed."""
    origins: list[str] = []
    """Other websites that may watch, such as https://intranet.example."""
    watch_token: str | None = None
    """Generated on each start if not given. Giving one makes tokens needed."""
    control_token: str | None = None
    certificate: str | None = None
    """A PEM file with the certificate chain, for TLS."""
    key: str | None = None
    """A PEM file with the private key, unless the certificate's file holds it."""

    @property
    def address(self) -> str:
        return "127.0.0.1" if self.host is None else self.host

    def __post_init__(self) -> None:
        for token in (self.watch_token, self.control_token):
            if token is not None and not re.fullmatch(r"[\w.~-]{16,200}", token, re.ASCII):
                raise ValueError("a token must be 16 to 200 letters, digits, - or _")
        if self.watch_token and self.watch_token == self.control_token:
            raise ValueError("the watch and control tokens must differ")
        if self.key and not self.certificate:
            raise ValueError("a key needs its certificate: set that too")
        for origin in self.origins:
            if not re.fullmatch(r"https?://[^/*\s]+/?", origin, re.IGNORECASE):
                raise ValueError(f"write the origin {origin!r} like https://intranet.example")
