"""The port for phones: always with TLS, and by default on every address of the machine."""

from ipaddress import ip_address

import ifaddr
from msgspec.structs import replace

from streamer.server.joining.certificate import self_signed
from streamer.server.listener import Listener, given_tls
from streamer.settings.server import ServerSettings

_LIKELY_NETWORKS = ("192.168.", "10.")
"""Wi-Fi is usually in these. Containers and virtual machines usually take 172.16.0.0/12."""


class JoinPort:
    """The phones' listening socket, its certificate and its links."""

    def __init__(self, settings: ServerSettings, default_port: int) -> None:
        host = settings.host or "0.0.0.0"
        everywhere = host in ("0.0.0.0", "::")
        self._names = [*settings.hostnames, *(_own_addresses() if everywhere else [host])]
        self.self_signed = not settings.certificate
        if self.self_signed:
            certificate = self_signed([*self._names, "localhost", "127.0.0.1"])
            settings = replace(settings, certificate=str(certificate))
        self.listener = Listener(host, settings.join_port, default_port, given_tls(settings))

    def links(self, token: str) -> list[str]:
        """The links to the phone's page, the likeliest to work first."""
        names = self._names or [self.listener.own_name]
        return [self.listener.link(name, "/phone/", token) for name in names]


def _own_addresses() -> list[str]:
    """Phones seldom resolve a computer's name, so the links give its IPv4 addresses."""
    found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips]
    usable = [
        address
        for address in found
        if isinstance(address, str)
        and not (ip_address(address).is_loopback or ip_address(address).is_link_local)
    ]
    return sorted(usable, key=lambda a: [not a.startswith(start) for start in _LIKELY_NETWORKS])
