"""The listening socket, its TLS, and the links that lead to it."""

import errno
import socket
import ssl
import sys
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from srr.errors import SettingsError
from streamer.server.limits import MAX_CONNECTIONS, SEND_BUFFER
from streamer.settings.server import ServerSettings


class Listener:
    """A listening socket. With no `port` it takes `default_port`, or a free one if that is busy."""

    def __init__(
        self, host: str, port: int | None, default_port: int, tls: ssl.SSLContext | None = None
    ) -> None:
        self.tls = tls
        self.socket = _listen(host, port, default_port)
        self.address: str = self.socket.getsockname()[0]
        self.port: int = self.socket.getsockname()[1]
        self.own_name = self.shared_name = host
        """The names by which this machine, and others, reach it."""
        if ip_address(self.address).is_unspecified:
            self.own_name = "::1" if ":" in self.address else "127.0.0.1"
            self.shared_name = socket.gethostname()
        _allow_open_files(MAX_CONNECTIONS + 500)

    def link(self, name: str, path: str, token: str | None) -> str:
        name = f"[{name}]" if ":" in name else name
        query = f"?token={token}" if token else ""
        return f"{'https' if self.tls else 'http'}://{name}:{self.port}{path}{query}"

    def close(self) -> None:
        self.socket.close()


def _listen(host: str, chosen: int | None, default_port: int) -> socket.socket:
    port = default_port if chosen is None else chosen
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        if not host:  # the system would take it for every address
            raise OSError(errno.EINVAL, "no address was given")
        try:
            listening = socket.create_server((host, port), family=family)
        except OSError as error:
            # Windows answers EACCES for a port that it has reserved.
            if chosen is not None or error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
            listening = socket.create_server((host, 0), family=family)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code in (errno.EADDRINUSE, errno.EACCES):
            why = "in use" if code == errno.EADDRINUSE else "not open to this user"
            raise SettingsError(
                f"Port {port} is {why}. Give another --port, or --port 0 for any free one."
            ) from None
        raise SettingsError(
            f"{host!r} is not an address of this machine. Give --host 127.0.0.1 for this machine "
            "alone, or 0.0.0.0 for its networks."
        ) from None
    listening.listen(MAX_CONNECTIONS)
    listening.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
    # asyncio leaves Nagle's delay on for a socket that it did not make. Connections inherit both.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def given_tls(settings: ServerSettings) -> ssl.SSLContext | None:
    """TLS with the certificate that the settings name, if they name one."""
    if not settings.certificate:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    # Threaded clients, as in `websockets.sync`, can lose their request while they read a ticket.
    context.num_tickets = 0
    files = [Path(name).expanduser() for name in (settings.certificate, settings.key) if name]
    try:
        context.load_cert_chain(files[0], files[-1], password="")
    except OSError as error:
        why = "not a certificate and its key" if isinstance(error, ssl.SSLError) else error.strerror
        raise SettingsError(
            f"{' and '.join(map(str, files))}: {why}. Set server.certificate and server.key to "
            "PEM files that belong together, with no passphrase."
        ) from None
    return context


def _allow_open_files(count: int) -> None:
    """Each client is an open file, and the usual soft limit is 1,024 on Linux and 256 on macOS."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
