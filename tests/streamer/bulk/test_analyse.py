"""`srr analyse`, as a command."""

import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from streamer.bulk.many import plan
from streamer.record.audio import pcm, wav_header
from streamer.record.reading import read_record
from tests.support.discussion import discussion, write_rttm
from tests.support.meetings import talk
from tests.support.needs import SRR
from tests.support.recordings import save, voices
from tests.support.serving import wait_for


def analyse(*arguments, **options):
    command = [*SRR, "analyse", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def timeline(path, *meetings):
    path.parent.mkdir(exist_ok=True)
    line = "SPEAKER {} 1 {} {} <NA> <NA> {} <NA> <NA>\n"
    path.write_text(
        "".join(line.format(m, *x) for m in meetings for x in [(0, 30, "a"), (30, 10, "b")])
    )
    return path


def test_it_prints_each_persons_talk_and_roles_and_where_the_report_is(tmp_path):
    path = timeline(tmp_path / "a.rttm", "monday")
    done = analyse(path, "--out", tmp_path / "out", "--names", "Zoë,李\x1b伟")
    headline, first, second, report = done.stdout.splitlines()
    assert headline == "monday: 0:00:40, 2 people"
    assert re.fullmatch(r"  Zoë +75% of the talk  [A-Z][a-z]+ \d+%.*", first)
    assert re.match(r"  李 伟 +25% of the talk", second)
    assert report == f"Report: {tmp_path / 'out/report.html'}"
    assert (done.returncode, done.stderr) == (0, "")


def test_it_says_what_was_left_out_and_why_there_are_no_roles(tmp_path):
    path = save(tmp_path / "a.wav", np.insert(voices(3, 6), 1, 0, axis=1))
    done = analyse(path, "--channels", "1,2,4")
    assert re.search(r"Note \(B\): .*no signal", done.stdout)
    assert re.search(r"^  C +\d+% of the talk", done.stdout, re.M)
    assert "too short for roles" in done.stdout


def test_bad_input_gets_one_line_and_leaves_no_folder(tmp_path):
    done = analyse(save(tmp_path / "mute.wav", 0 * voices(2)), "--out", tmp_path / "out")
    assert done.returncode == 1
    assert re.fullmatch(r"srr: .*mute\.wav holds no audio.*\n", done.stderr)
    assert not (tmp_path / "out").exists()


def test_each_meeting_gets_its_own_folder_and_a_bad_one_stops_nothing(tmp_path):
    (tmp_path / "broken.wav").write_text("no audio")
    sources = [
        tmp_path / "broken.wav",
        timeline(tmp_path / "x/week.rttm", "first"),
        timeline(tmp_path / "y/Week.rttm", "second"),
        timeline(tmp_path / "both.rttm", "../mon", "tue"),
        save(tmp_path / "sound.flac", voices(2)),
    ]
    done = analyse("--each", *sources, "--out", tmp_path / "out", "--jobs", 2)
    titles = {x.name: read_record(x).header.title for x in (tmp_path / "out").glob("*/")}
    assert titles == {
        "week": "first",
        "Week-2": "second",
        "mon": "../mon",
        "tue": "tue",
        "sound": "sound",
    }
    assert done.returncode == 1
    assert "Analysed 5 of 6 meetings" in done.stdout
    assert "broken.wav is not audio" in done.stderr

    record = (tmp_path / "out/week/events.jsonl").read_bytes()
    shutil.rmtree(tmp_path / "out/Week-2")
    again = analyse("--each", *sources[1:3], "--out", tmp_path / "out")
    assert "never overwritten" in again.stderr and "Analysed 1 of 2" in again.stdout
    assert (tmp_path / "out/week/events.jsonl").read_bytes() == record
    assert analyse("--each", sources[1]).returncode == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_keeps_the_meetings_that_are_done_and_nothing_of_the_rest(tmp_path, number):
    long = [write_rttm(tmp_path / f"{name}.rttm", discussion(4, 36_000)) for name in "ab"]
    sources, out = [timeline(tmp_path / "short.rttm", "short"), *long], tmp_path / "out"
    command = [*SRR, "analyse", "--each", *sources, "--out", out, "--jobs", "2"]
    with subprocess.Popen(command) as running:
        wait_for(lambda: len(list(out.glob("*/events.jsonl"))) == 3)
        running.send_signal(number)
    assert running.returncode != 0
    assert [folder.name for folder in out.iterdir()] == ["short"]
    assert (out / "short/report.html").exists()


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_stopped_analysis_leaves_no_unpacked_audio(tmp_path, number):
    with zipfile.ZipFile(tmp_path / "call.zip", "w") as archive:
        for name, column in zip(["Ana", "Ben"], talk().T, strict=False):
            archive.writestr(f"{name}.wav", wav_header(40 * len(column), 1) + pcm(column) * 40)
    (temporary := tmp_path / "temporary").mkdir()
    command = [*SRR, "analyse", tmp_path / "call.zip"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as running:
        wait_for(lambda: any(path.is_file() for path in temporary.rglob("*")))
        running.send_signal(number)
    assert running.returncode != 0
    assert list(temporary.iterdir()) == []


def test_folder_names_are_distinct_and_legal_everywhere():
    jobs = plan(["a.wav", "x/a.flac", "a-2.wav", "CON.wav", "???.wav", "es2002D"], Path("out"))
    names = [job.folder.name for job in jobs]
    assert names == ["a", "a-2", "a-2-2", "meeting-CON", "meeting", "ES2002d"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these caps")
def test_sixteen_people_and_oversized_input_fit_under_caps_on_memory_and_time(tmp_path):
    def capped():
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    crowd = save(tmp_path / "crowd.wav", voices(16, 25), 48000)
    assert analyse(crowd, preexec_fn=capped).returncode == 0
    for name, start in {
        "a.wav": crowd.read_bytes()[:36],
        "a.flac": b"fLaC",
        "a.zip": b"PK",
    }.items():
        with (tmp_path / name).open("wb") as file:
            file.write(start)
            file.truncate(50 * 2**30)  # a hole, which takes no room on the disk
        done = analyse(tmp_path / name, preexec_fn=capped)
        assert re.fullmatch(rf"srr: .*{name} is not .*\n", done.stderr)
