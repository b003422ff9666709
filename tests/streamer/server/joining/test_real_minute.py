"""Four phones play the real minute in real time, over TLS."""

import time
from concurrent.futures import ThreadPoolExecutor

import soundfile

from tests.support.microphones import ROUGH, joinable, microphone, phones_port, play
from tests.support.serving import wait_for
from tests.support.speech_error import speech_errors


def test_jitter_a_stall_drift_and_a_late_joiner_cost_under_three_points(real_minute):
    sound = soundfile.read(real_minute, dtype="float32")[0]
    packets = [list(phone.packets(sound[:, i], seed=i)) for i, phone in enumerate(ROUGH)]

    with joinable() as srr, ThreadPoolExecutor(4) as threads:
        wait_for(lambda: srr.health()["t"] > 0)
        phones, start, wall = phones_port(srr), time.monotonic() + 1, time.time() + 1

        def take_part(i):
            time.sleep(max(start + ROUGH[i].joins - time.monotonic() - 0.5, 0))
            with microphone(phones, name="ABCD"[i], rate=ROUGH[i].rate) as socket:
                play(socket.send, packets[i], start)
            return socket.welcome["participant"]

        letters = dict(zip(threads.map(take_part, range(4)), "ABCD", strict=True))
        with srr.connect() as host:
            host.until("levels")
            host.send("end")
        assert srr.wait() == 0

    joined, filed = speech_errors(real_minute, srr.folder, letters, wall)
    assert joined - filed < 0.03
