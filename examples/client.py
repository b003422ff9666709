"""Prints each role update of a meeting, and misses none if the connection drops.

python examples/client.py "http://127.0.0.1:8765/"    # the link that srr printed
"""

import json
import sys
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from websockets import ConnectionClosed
from websockets.sync.client import connect


def events(link, types):
    """The meeting's events from its start to its end."""
    page, since, failures = urlsplit(link), 0, 0
    while True:
        query = urlencode([*parse_qsl(page.query), ("types", types), ("since", since)])
        try:
            with connect(f"{page.scheme.replace('http', 'ws')}://{page.netloc}/ws?{query}") as ws:
                failures = 0
                for message in map(json.loads, ws):
                    for event in message["history"] if message["type"] == "hello" else [message]:
                        if event["type"] == "end":
                            return
                        since = event.get("seq", since)
                        yield event
        except ConnectionClosed, OSError:
            if (failures := failures + 1) == 30:
                raise
        time.sleep(1)


if __name__ == "__main__":
    for update in events(sys.argv[1], "roles"):
        roles = (f"{p['participant']}={p['role'] or p['status']}" for p in update["people"])
        print(f"{update['t']:g}", *roles, flush=True)
