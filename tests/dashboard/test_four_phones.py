"""Four phones' pages play the real minute in real time, over TLS and a rough network."""

import json
import time
from base64 import b64encode
from contextlib import ExitStack
from datetime import datetime

import pytest
import soundfile
from playwright.sync_api import expect

from streamer.record.audio import pcm
from tests.support.browser import NO_WEBSOCKET, phone_at
from tests.support.microphones import ROUGH, joinable, phones_port
from tests.support.serving import recorded
from tests.support.speech_error import file_error, speech_error

# The microphone hears `sound` from the wall time `start` on, whenever the page opens it. Its clock
# drifts, and what the page sends on a websocket is jittered and stalled.
FAKE = """(({ drift, jitter, stall }) => {
  AudioContext.prototype.createMediaStreamSource = function () {
    const playbackRate = 1 / (1 + drift);
    const source = new AudioBufferSourceNode(this, { buffer: sound, playbackRate });
    const begin = () => {
      if (!window.start || !this.currentTime) return setTimeout(begin, 20);
      const wait = (start - Date.now()) / 1000;
      source.start(this.currentTime + Math.max(wait, 0), Math.max(-wait, 0));
    };
    begin();
    return source;
  };
  const send = WebSocket.prototype.send;
  let queue = Promise.resolve();
  WebSocket.prototype.send = function (packet) {
    const t = (Date.now() - window.start) / 1000;
    const held = stall[0] <= t && t < stall[1] ? stall[1] - t : Math.random() * jitter;
    const due = new Promise((resolve) => setTimeout(resolve, held * 1000));
    queue = Promise.all([queue, due]).then(() => send.call(this, packet));
  };
})"""
LOAD = """(data) => {
  const samples = new Int16Array(Uint8Array.fromBase64(data).buffer);
  window.sound = new AudioBuffer({ length: samples.length, sampleRate: 16000 });
  sound.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
}"""


@pytest.mark.realtime
def test_the_speech_error_is_within_three_points_of_the_files(browser, real_minute):
    sound = soundfile.read(real_minute, dtype="float32")[0]
    with joinable() as srr, ExitStack() as stack:
        pages = []
        for i, phone in enumerate(ROUGH):
            script = f"{FAKE}({json.dumps(vars(phone))});{NO_WEBSOCKET * (i == 0)}"
            page = stack.enter_context(phone_at(browser, phones_port(srr).url, script))
            page.evaluate(LOAD, b64encode(pcm(sound[:, i])).decode())
            page.get_by_label("Your name").fill("ABCD"[i])
            pages.append(page)
        *early, late = pages
        for page in early:
            page.get_by_role("button", name="Agree and join").click()
            expect(page.get_by_role("status")).to_contain_text("Microphone on")
        start = time.time() + 2
        for page in pages:
            page.evaluate(f"window.start = {start * 1000}")
        late.wait_for_timeout(max(start + ROUGH[-1].joins - 2 - time.time(), 0) * 1000)
        late.get_by_role("button", name="Agree and join").click()
        late.wait_for_timeout(max(start + 62 - time.time(), 0) * 1000)
        for page in pages:
            expect(page.locator(".card .glyph")).to_have_count(1)
        assert srr.stop() == 0

    record = recorded(srr.folder)
    began = next(datetime.fromisoformat(e["value"]) for e in record if e.get("code") == "started")
    turns = [(e["participant"], e["start"], e["end"]) for e in record if e["type"] == "turn"]
    joined = speech_error(real_minute, turns, start - began.timestamp())
    assert joined - file_error(real_minute, sound) < 0.03
