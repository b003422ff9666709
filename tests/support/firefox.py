"""Debian's Firefox, driven over WebDriver BiDi, which needs no driver program."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support.needs import need
from tests.support.serving import PATIENCE, wait_for


class Tab:
    """The browser's one tab. `errors` are what its pages have thrown or logged as errors."""

    def __init__(self, websocket):
        self.errors = []
        self._websocket, self._ids = websocket, count()
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        answer = self._call(
            "script.evaluate",
            expression=f"(async () => JSON.stringify((await ({expression})) ?? null))()",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def texts(self, selector):
        """The text of each element that matches, once there is one."""
        script = f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => e.textContent)"
        return wait_for(lambda: self.evaluate(script), selector)

    def _call(self, method, **params):
        self._websocket.send(
            json.dumps({"id": next(self._ids), "method": method, "params": params})
        )
        while (message := json.loads(self._websocket.recv(PATIENCE)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def firefox(profile):
    """A `Tab`. All but loopback goes to a proxy that never listens, so nothing gets out."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    need(path, "no Firefox on PATH")
    with socket.socket() as nowhere:
        nowhere.bind(("127.0.0.1", 0))
        proxy = dict(zip(("", "_port"), nowhere.getsockname(), strict=True))
        preferences = {
            "network.proxy.type": 1,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.forceResolve": "127.0.0.1",
        } | {f"network.proxy.{to}{key}": v for to in ("http", "ssl") for key, v in proxy.items()}
        profile.mkdir()
        lines = (
            f'user_pref("{key}", {json.dumps(value)});\n' for key, value in preferences.items()
        )
        (profile / "user.js").write_text("".join(lines))
        command = [path, "--headless", "--remote-debugging-port=0", "--profile", profile]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, **quiet) as process:
            try:
                note = profile / "WebDriverBiDiServer.json"
                port = json.loads(wait_for(lambda: note.exists() and note.read_text()))["ws_port"]
                address = f"ws://127.0.0.1:{port}/session"
                with connect(address, proxy=None, open_timeout=PATIENCE) as websocket:
                    yield Tab(websocket)
            finally:
                process.terminate()
