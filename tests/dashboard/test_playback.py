"""What a report really plays: Chromium's output is recorded from a sound server."""

import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from tests.dashboard.reports import offline
from tests.support.browser import chromium, violations, visit
from tests.support.outputs import analyse, srr
from tests.support.recordings import RATE, zipped
from tests.support.serving import serve, wait_for
from tests.support.virtual_room import open_room

PITCHES = np.arange(3250, 5250, 250)
"""Of the steady tone that marks each channel, in Hz. Resampling would weaken higher ones."""
AMPLITUDE = 0.01
WINDOW = 512


@pytest.fixture(scope="module")
def room():
    with open_room() as opened:
        opened.plug("speakers", channels=2, rate=RATE)
        yield opened


@pytest.fixture(scope="module")
def browser(room):
    with chromium(sound=room.environment) as opened:
        yield opened


@pytest.fixture(scope="module")
def marked(real_minute):
    """Eight channels of real speech, each with a faint tone of its own."""
    minute = soundfile.read(real_minute, dtype="float32")[0]
    samples = np.hstack([minute[: 30 * RATE], minute[30 * RATE :]])
    return samples + AMPLITUDE * np.sin(2 * np.pi * PITCHES * np.arange(30 * RATE)[:, None] / RATE)


def tracks(folder, samples):
    folder.mkdir(parents=True)
    for i, name in enumerate(["Ana", "Ben", "Cy", "Zoë #1"]):
        soundfile.write(folder / f"{name}.flac", samples[:, i], RATE)
    return folder


def play(page, room, people):
    """Play the first moment, and give each person's level in each ear, in dB of the source's."""
    command = ["parec", f"--server={room.environment['PULSE_SERVER']}", "-d", "speakers.monitor"]
    command += ["--format=float32le", f"--rate={RATE}", "--channels=2", "--latency-msec=50"]
    windows = []
    with subprocess.Popen(command, stdout=subprocess.PIPE) as recorder:

        def enough():
            """A busy machine drops sound, so only short windows without a gap count."""
            heard = np.frombuffer(recorder.stdout.read(16 * WINDOW * 8), "<f4")
            windows.extend(x for x in heard.reshape(-1, WINDOW, 2) if (x != 0).mean() > 0.95)
            return len(windows) >= 40

        try:
            page.get_by_role("button", name="Play").first.click()
            wait_for(enough, "sound")
        finally:
            recorder.kill()
    spectra = np.abs(np.fft.rfft(np.array(windows) * np.hanning(WINDOW)[:, None], axis=1))
    tones = np.median(spectra[:, PITCHES[:people] * WINDOW // RATE], axis=0) * 4 / WINDOW
    return 20 * np.log10(tones / AMPLITUDE)


@pytest.mark.parametrize(("people", "suffix"), [(4, "flac"), (8, "wav")])
def test_a_chosen_multichannel_file_is_mixed_evenly(
    browser, room, marked, tmp_path, people, suffix
):
    recording = tmp_path / f"Zoë #1.{suffix}"
    soundfile.write(recording, marked[:, :people], RATE)
    with offline(browser, analyse(tmp_path / "m", recording, hop=10) / "report.html") as page:
        expect(page.locator(".moments")).to_contain_text(
            "would play this recording's channels unevenly"
        )
        expect(page.get_by_role("button", name="Play")).to_have_count(0)
        page.locator("[type=file]").set_input_files(tmp_path / "m/turns.csv")
        expect(page.get_by_role("alert")).to_contain_text(f"Choose {recording.name}")
        assert people > 4 or violations(page) == []
        with page.expect_file_chooser() as asked:
            page.get_by_role("button", name="Choose the recording").click()
        asked.value.set_files(recording)
        assert play(page, room, people) == pytest.approx(0, abs=1)


def test_tracks_play_after_a_move_and_a_copy_of_the_report_says_why_it_does_not(
    browser, room, marked, tmp_path
):
    analyse(tmp_path / "project/m", tracks(tmp_path / "project/tracks", marked), hop=10)
    moved = (tmp_path / "project").rename(tmp_path / "moved")
    srr("report", moved / "m")
    with offline(browser, moved / "m/report.html") as page:
        assert play(page, room, 4) == pytest.approx(0, abs=1)
        (moved / "tracks/Zoë #1.flac").unlink()
        page.reload()
        expect(page.locator(".moments")).to_contain_text("Zoë #1.flac cannot be found")
        page.goto(shutil.copy(moved / "m/report.html", tmp_path / "sent.html").as_uri())
        expect(page.locator(".moments")).to_contain_text("it stays with the meeting's folder")
        expect(page.get_by_role("button", name="Show").first).to_be_visible()


def test_a_zip_plays_through_the_server_and_from_a_kept_mix(browser, room, marked, tmp_path):
    archive = zipped(tracks(tmp_path / "tracks", marked), tmp_path / "tracks.zip")
    with serve("replay", archive, "--out", tmp_path / "m", "--speed", 100, "--hop", 10) as served:
        served.printed("The meeting is over")
        with visit(browser, served.address("/report.html")) as page:
            assert play(page, room, 4) == pytest.approx(0, abs=1)
    with offline(browser, tmp_path / "m/report.html") as page:
        expect(page.locator(".moments code")).to_have_text("srr report DIR --keep-audio")
        srr("report", tmp_path / "m", "--keep-audio")
        page.reload()
        assert play(page, room, 4) == pytest.approx(0, abs=1)
