"""A real `srr` process that serves a meeting, and clients for it.

with serve("replay", path, "--speed", 20) as srr:
    page.goto(srr.url)
    with srr.connect(types="roles") as client:
        client.until("roles", t=20)
"""

import copy
import json
import re
import resource
import signal
import socket
import ssl
import subprocess
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import httpx
from websockets.client import ClientProtocol
from websockets.sync.client import connect
from websockets.uri import parse_uri

from tests.support.needs import ROOT, SRR

PATIENCE = 90


def wait_for(condition, what="the condition", seconds=PATIENCE):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def recorded(folder):
    """The whole lines of a meeting's record, header included."""
    lines = (Path(folder) / "events.jsonl").read_bytes().split(b"\n")[:-1]
    return [json.loads(line) for line in lines]


class Client:
    """A websocket. `events` is all that it has been given after `hello`, history first."""

    def __init__(self, socket):
        self.socket = socket
        self.hello = json.loads(socket.recv(PATIENCE))
        self.events = list(self.hello["history"])
        self._seen = 0

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def until(self, type, **fields):
        """The next message of this type with these fields."""
        deadline = time.monotonic() + PATIENCE
        while True:
            if self._seen == len(self.events):
                self.events.append(json.loads(self.socket.recv(deadline - time.monotonic())))
            event = self.events[self._seen]
            self._seen += 1
            if event["type"] == type and all(event.get(k) == v for k, v in fields.items()):
                return event

    def of(self, type):
        return [event for event in self.events if event["type"] == type]


class Served:
    """`url` is the host's link, with its token if there is one; `folder` is the meeting's."""

    def __init__(self, process):
        self.process = process
        self.tls = None
        self._lines = []
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def output(self):
        """What it has printed so far, to either stream."""
        return "".join(self._lines)

    def await_start(self):
        self.url = self.printed(r"Page: +(\S+)")[1]
        if "/home/" not in self.url:
            self.folder = Path(self.printed(r"Folder: (.+)")[1].strip())
        self.port = urlsplit(self.url).port
        self.token = token_of(self.url)

    def at(self, link, tls=None):
        """The same process, through the port and token of another of its links, on loopback."""
        other = copy.copy(self)
        other.url, other.port, other.token = link, urlsplit(link).port, token_of(link)
        other.tls = tls
        return other

    def printed(self, pattern):
        """Wait for it to print this, and return the match."""

        def found():
            over = not self._reader.is_alive()
            match = re.search(pattern, self.output)
            assert match or not over, f"srr stopped without printing {pattern}:\n{self.output}"
            return match

        return wait_for(found, pattern)

    def address(self, path, scheme="http", **query):
        query = {key: v for key, v in ({"token": self.token} | query).items() if v is not None}
        secure = "s" * self.url.startswith("https")
        tail = f"?{urlencode(query)}" if query else ""
        return f"{scheme}{secure}://127.0.0.1:{self.port}{path}{tail}"

    def get(self, path, headers=None, tls=None, **query):
        request = urllib.request.Request(self.address(path, **query), headers=headers or {})
        direct = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
        )
        with direct.open(request, timeout=PATIENCE) as response:
            return response.read()

    def call(self, method, path, body=None, **query):
        """The response to a request, whatever its status. A body that is not bytes is JSON."""
        content = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        address = self.address(path, **query)
        options = {"verify": self.tls or False, "trust_env": False, "timeout": PATIENCE}
        return httpx.request(method, address, content=content, **options)

    def health(self):
        return json.loads(self.get("/health"))

    @contextmanager
    def connect(self, options=None, **query):
        """A `Client`. `options` go to the websockets library."""
        options = {"proxy": None, "open_timeout": PATIENCE, "max_queue": None} | (options or {})
        with connect(self.address("/ws", "ws", **query), **options) as opened:
            yield Client(opened)

    def stop(self, number=signal.SIGINT):
        """Send a signal, and return the exit status."""
        self.process.send_signal(number)
        return self.wait()

    def wait(self):
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.append(line.decode(errors="replace"))


def stalled_client(served, **query):
    """The socket of a websocket that never reads."""
    limit_open_files(4096)
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    stalled.connect(("127.0.0.1", served.port))
    protocol = ClientProtocol(parse_uri(served.address("/ws", "ws", **query)))
    stalled.sendall(protocol.connect().serialize())
    return stalled


def limit_open_files(soft=1024):
    """By default, to what most Linux systems start with."""
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (soft, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )


def trusting(pem):
    """A client's TLS context that trusts this certificate alone."""
    return ssl.create_default_context(cadata=pem)


def token_of(link):
    return parse_qs(urlsplit(link).query).get("token", [None])[0]


@contextmanager
def serve(*arguments, port=0, program=SRR, **popen):
    """Run `srr ARGUMENTS` on a free port until the block ends. `popen` goes to `Popen`."""
    chosen = [] if port is None else ["--port", port]
    process = subprocess.Popen(
        [*program, *map(str, [*arguments, *chosen, "--no-browser"])],
        **{"cwd": ROOT, "stdin": subprocess.DEVNULL} | popen,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    try:
        served = Served(process)
        served.await_start()
        yield served
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(20)
        process.kill()
        process.wait()
        if process.stdin:
            with suppress(OSError):
                process.stdin.close()


def room(*arguments, **options):
    """Run `srr room`, with both its ports on loopback, until the block ends."""
    return serve("room", "--host", "127.0.0.1", *arguments, **options)
