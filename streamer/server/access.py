"""Who may watch, and who may control."""

import secrets
import socket
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from streamer.server.query import Query, Rejected
from streamer.settings.server import ServerSettings


class Access:
    """On loopback the local user needs no token. Anywhere else, everyone needs one."""

    def __init__(self, settings: ServerSettings, address: str) -> None:
        self._local = ip_address(address).is_loopback
        self._origins = {origin.lower().rstrip("/") for origin in settings.origins}
        self._names = {"localhost", settings.host.lower(), *map(str.lower, settings.hostnames)}
        if not self._local:
            machine = socket.gethostname().lower()
            self._names |= {machine, f"{machine.partition('.')[0]}.local"}
        self.needs_token = not self._local or bool(
            settings.hostnames or settings.watch_token or settings.control_token
        )
        self.watch_token = settings.watch_token or secrets.token_urlsafe(18)
        self.control_token = settings.control_token or secrets.token_urlsafe(18)

    def check_host(self, headers: Headers) -> None:
        """A website can point a name of its own at this machine, but not an address."""
        try:
            name = urlsplit(f"//{_header(headers, 'Host')}").hostname or ""
            known = name in self._names or ip_address(name).is_loopback or not self._local
        except ValueError:
            known = False
        if not known:
            raise Rejected(
                HTTPStatus.FORBIDDEN,
                "This server is not known by that name. Use the link that srr printed, or add the "
                "name to server.hostnames in the settings.",
            )

    def guest_origin(self, headers: Headers) -> str | None:
        """The other website that is asking, if it is one that the settings let watch."""
        origin = _header(headers, "Origin").lower()
        return origin if origin in self._origins else None

    def admit(self, headers: Headers, query: Query) -> bool:
        """Let a request see the meeting, or raise. True if it may control the meeting too."""
        guest = self.guest_origin(headers)
        if not guest and _from_another_site(headers):
            raise Rejected(
                HTTPStatus.FORBIDDEN,
                "Another website may not listen, unless server.origins in the settings lists it.",
            )
        if not self.needs_token:
            return not guest
        scheme, _, bearer = _header(headers, "Authorization").partition(" ")
        token = query.text("token") or (bearer if scheme.lower() == "bearer" else "")
        given = token.encode(errors="replace")
        if secrets.compare_digest(given, self.control_token.encode()):
            return True
        if secrets.compare_digest(given, self.watch_token.encode()):
            return False
        raise Rejected(
            HTTPStatus.UNAUTHORIZED, "This needs the token in the link that srr printed."
        )


def _from_another_site(headers: Headers) -> bool:
    """Browsers say where a request comes from; other programs say nothing."""
    host = _header(headers, "Host").lower()
    if "Origin" in headers:
        return _header(headers, "Origin").lower() not in (f"http://{host}", f"https://{host}")
    return _header(headers, "Sec-Fetch-Site") in ("cross-site", "same-site")


def _header(headers: Headers, name: str) -> str:
    """A repeated header is joined, and then matches nothing."""
    return ", ".join(headers.get_all(name))
