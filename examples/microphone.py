"""Joins a meeting as one person's microphone, and plays it a mono 16-bit WAV file in real time.

python examples/microphone.py "http://127.0.0.1:8765/" Ana ana.wav    # the Page link of srr
"""

import json
import struct
import sys
import time
import wave
from urllib.parse import parse_qsl, urlencode, urlsplit

from websockets.sync.client import connect

link, name, path = sys.argv[1:]
with wave.open(path) as audio:
    if (audio.getnchannels(), audio.getsampwidth()) != (1, 2):
        sys.exit(f"{path} is not mono and 16-bit.")
    page, rate = urlsplit(link), audio.getframerate()
    query = urlencode([*parse_qsl(page.query), ("name", name), ("rate", rate)])
    with connect(f"{page.scheme.replace('http', 'ws')}://{page.netloc}/mic?{query}") as socket:
        welcome = json.loads(socket.recv())
        print(f"Joined as {welcome['participant']}. To return, add key={welcome['key']}")
        start, index = time.monotonic(), 0
        while samples := audio.readframes(rate // 10):
            packet = struct.pack("<Q", index) + samples
            index += len(samples) // 2
            time.sleep(max(start + index / rate - time.monotonic(), 0))
            socket.send(packet)
