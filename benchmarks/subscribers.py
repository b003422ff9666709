"""How soon a thousand subscribers have an update, with fifty stalled clients among them.

python -m benchmarks.subscribers [--clients 1000] [--stalled 50] [--updates 15]

The delay runs from the last look at the record that did not show the update, so it is an upper
bound. It includes this process's time to read all the sockets, one after another.
"""

import argparse
import selectors
import socket
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from tests.support.discussion import discussion, write_rttm
from tests.support.serving import limit_open_files, serve, stalled_client, wait_for

ROLES = b'{"type":"roles"'


def subscribe(srr, selector):
    protocol = ClientProtocol(parse_uri(srr.address("/ws", "ws", types="roles")))
    connection = socket.create_connection(("127.0.0.1", srr.port))
    protocol.send_request(protocol.connect())
    connection.sendall(b"".join(protocol.data_to_send()))
    selector.register(connection, selectors.EVENT_READ, protocol)
    return connection


def updates_from(connection, protocol):
    protocol.receive_data(connection.recv(1 << 20))
    for pong in protocol.data_to_send():
        connection.sendall(pong)
    frames = [e for e in protocol.events_received() if isinstance(e, Frame)]
    return [f.data for f in frames if f.opcode is Opcode.TEXT and f.data.startswith(ROLES)]


def delays(srr, selector, updates):
    """For each of so many updates, each subscriber's delay in seconds."""
    written, arrivals, unended = {}, {}, b""
    with (srr.folder / "events.jsonl").open("rb") as record:
        record.seek(0, 2)
        looked = time.monotonic()
        while len(written) < updates + 4:  # two to settle, and two for the last to arrive
            now = time.monotonic()
            *lines, unended = (unended + record.read()).split(b"\n")
            written |= {line: looked for line in lines if line.startswith(ROLES)}
            looked = now
            for key, _ in selector.select(0.001):
                for update in updates_from(key.fileobj, key.data):
                    arrivals.setdefault(bytes(update), []).append(time.monotonic())
    return [np.array(arrivals.get(line, [])) - at for line, at in [*written.items()][2:-2]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=1000)
    parser.add_argument("--stalled", type=int, default=50)
    parser.add_argument("--updates", type=int, default=15)
    asked = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        rttm = write_rttm(folder / "meeting.rttm", discussion(4, 7200))
        srr = stack.enter_context(
            serve("replay", rttm, "--speed", 500, preexec_fn=limit_open_files)
        )
        with srr.connect(types="roles") as host:  # a past that no socket's buffers can hold
            host.until("roles", t=1800)
            host.send("speed", speed=20)
        limit_open_files(4096)
        selector = selectors.DefaultSelector()
        for _ in range(asked.clients):
            stack.enter_context(subscribe(srr, selector))
        for _ in range(asked.stalled):
            stack.enter_context(stalled_client(srr, since=0))
        wait_for(lambda: srr.health()["clients"] == asked.clients + asked.stalled)
        process = psutil.Process(srr.process.pid)
        used = sum(process.cpu_times()[:2])
        found = np.concatenate(delays(srr, selector, asked.updates)) * 1000
        cost = (sum(process.cpu_times()[:2]) - used) / (asked.updates + 4) * 1000
        memory = process.memory_info().rss / 1e6
        still = srr.health()["clients"] - asked.clients
    median, tail = np.percentile(found, [50, 99])
    print(f"{asked.clients} subscribers to roles, and {asked.stalled} stalled ({still} at the end)")
    print(f"Updates delivered: {len(found)} of {asked.clients * asked.updates}")
    print(f"Delay: median {median:.0f} ms, 99th percentile {tail:.0f} ms (target 250 ms)")
    print(f"The server uses {cost:.0f} ms of CPU from one update to the next, and {memory:.0f} MB")


if __name__ == "__main__":
    main()
