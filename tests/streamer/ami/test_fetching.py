import hashlib
import os
import subprocess
from contextlib import closing
from dataclasses import replace

import pytest

from srr.errors import InputError
from srr.events import Label, Participant
from streamer.ami import annotations, download, fetching
from streamer.ami.annotations import ALIGNMENT_ARCHIVE, MANUAL_ARCHIVE, SAPRU_ARCHIVE
from streamer.ami.cache import corpus_folder
from streamer.ami.fetching import Fetcher, fetch
from tests.support.ami_mirror import INDEX, LABELS, SAID, Mirror, headset, tar_of, zip_of
from tests.support.needs import SRR
from tests.support.recordings import likeness, opened, played


@pytest.fixture(autouse=True)
def mirror(monkeypatch):
    with closing(Mirror()) as server:
        monkeypatch.setenv("SRR_AMI_MIRROR", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "PAUSES", (0, 0))
        yield server


def srr(*arguments, stdin=subprocess.DEVNULL):
    return subprocess.run([*SRR, *arguments], stdin=stdin, capture_output=True, text=True)


def get(*ids):
    return fetch(Fetcher(checksums=False), ids, None, yes=False)


def cached():
    folder = corpus_folder()
    return sorted(p.name for p in folder.rglob("*") if p.is_file() and p.name[0] != ".")


def first_headset():
    return corpus_folder() / headset(0).partition("/")[2]


def test_after_a_fetch_a_meetings_id_is_a_source_that_needs_no_server(mirror, monkeypatch):
    monkeypatch.setenv("SRR_AMI_MIRROR", "no-mirror")  # the option comes first
    done = srr("ami", "fetch", "es2002D", "--mirror", mirror.url, "--skip-checksums")
    assert done.returncode == 0, done.stderr
    assert "3 headset files are to be downloaded, about 192 MB" in done.stderr
    assert "srr replay ES2002d" in done.stdout
    assert cached()[3:] == ["ES2002d.csv", "ES2002d.rttm", "meetings.xml"]
    with opened("ES2002d") as source:
        assert likeness(played(source)[0], SAID[:, [2, 0, 1]]).min() > 0.999
    people = zip("ABC", ["ID", "PM", "ME"], ["X1", "X2", "X3"], strict=True)
    assert source.speakers == [Participant(id, id, role, who) for id, role, who in people]
    assert source.reference == [Label("A", 0, 2, "protagonist"), Label("B", 0, 2, "gatekeeper")]
    assert source.title == source.corpus_id == "ES2002d"


def test_a_meetings_files_get_the_roles_and_labels_of_who_wore_them():
    get("ES2002d")
    with opened(first_headset().parent) as source:
        assert [person.formal_role for person in source.speakers] == ["PM", "ME", "ID"]
        assert [label.participant for label in source.reference] == ["C", "A"]


def test_a_second_fetch_gets_only_what_is_missing(mirror):
    get("ES2002d")
    mirror.asked.clear()
    first_headset().unlink()
    next(corpus_folder().rglob("*.csv")).unlink()
    assert get("ES2002d") == []
    assert [path for path, _ in mirror.asked] == [SAPRU_ARCHIVE.path, headset(0)]


def test_without_a_terminal_a_large_download_needs_yes(mirror, tmp_path):
    refused = srr("analyse", "ES2002d")
    assert refused.returncode == 1 and "--yes" in refused.stderr and " MB" in refused.stderr
    assert mirror.asked == []
    refused = srr("ami", "fetch", "--labelled", "sapru", "--skip-checksums")
    assert refused.returncode == 1 and "about 192 MB. Add --yes" in refused.stderr
    with pytest.raises(InputError, match=r"--yes.*ES2002d\.rttm instead"):
        opened("ES2002d")
    assert not any(path.endswith(".wav") for path, _ in mirror.asked)
    assert srr("analyse", "ES2002d", "--yes", "--out", tmp_path / "out").returncode == 0
    assert (tmp_path / "out/report.html").is_file()


@pytest.mark.parametrize(("answer", "fetched"), [(b"y\n", True), (b"\n", False)])
def test_at_a_terminal_it_says_the_size_and_asks(answer, fetched):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    done = srr("ami", "fetch", "--labelled", "sapru", "--skip-checksums", stdin=terminal)
    os.close(keyboard), os.close(terminal)
    assert "about 192 MB. Go ahead?" in done.stderr
    assert (done.returncode == 0) == first_headset().is_file() == fetched


def test_a_connection_that_keeps_dropping_is_resumed(mirror):
    mirror.cut = lambda start: start + 10_000
    assert get("ES2002d") == []
    assert first_headset().read_bytes() == mirror.files[headset(0)]
    ranges = [span for path, span in mirror.asked if path == headset(0)]
    assert ranges == [None, *(f"bytes={n}0000-" for n in range(1, 7))]


@pytest.mark.parametrize("then", ["same", "changed", "shorter", "no ranges"])
def test_a_later_run_carries_on_unless_the_part_is_no_use(mirror, then):
    mirror.cut = lambda start: 30_000
    assert "Run the command again" in get("ES2002d")[0]
    assert not first_headset().exists()
    mirror.cut, mirror.takes_ranges = None, then != "no ranges"
    if then in ("changed", "shorter"):
        mirror.files[headset(0)] = mirror.files[headset(1)][: 20_000 if then == "shorter" else None]
    mirror.asked.clear()
    assert get("ES2002d") == []
    assert first_headset().read_bytes() == mirror.files[headset(0)]
    assert (headset(0), "bytes=30000-") in mirror.asked
    assert [path.name for path in first_headset().parent.glob(".*")] == []


def test_a_missing_or_wrong_file_is_named_and_the_rest_still_come(mirror):
    del mirror.files[ALIGNMENT_ARCHIVE.path]
    mirror.files[headset(0)] = b"<html>Please log in</html>"
    done = srr("ami", "fetch", "ES2002d", "--skip-checksums")
    assert done.returncode == 1
    assert "404 Not Found" in done.stderr and "Headset-0.wav arrived, but is not WAV" in done.stderr
    assert cached()[:3] == ["ES2002d.Headset-1.wav", "ES2002d.Headset-2.wav", "ES2002d.csv"]


def test_an_archive_is_unpacked_only_if_its_checksum_is_right(mirror):
    with pytest.raises(InputError, match=r"MD5.*--skip-checksums"):
        Fetcher().annotations(MANUAL_ARCHIVE)
    assert cached() == []
    md5 = hashlib.md5(mirror.files[MANUAL_ARCHIVE.path]).hexdigest()
    Fetcher().annotations(replace(MANUAL_ARCHIVE, md5=md5))
    assert cached() == ["meetings.xml"]


def test_an_archive_writes_only_plain_files_into_its_own_folder(mirror, tmp_path):
    mirror.files[MANUAL_ARCHIVE.path] = zip_of(
        {"top/corpusResources/meetings.xml": INDEX, "../../out.xml": b"", "words/../../x.xml": b""}
    )
    mirror.files[SAPRU_ARCHIVE.path] = tar_of(
        {"../../scenario/ES2002d.csv": LABELS, "scenario/link.csv": str(tmp_path / "secret")}
    )
    assert get() == []
    everything = [p for p in tmp_path.rglob("*") if not p.is_dir() and p.name[0] != "."]
    assert sorted(p.relative_to(corpus_folder()).as_posix() for p in everything) == [
        "SocialRoleAnnotation/scenario/ES2002d.csv",
        "ami_public_manual_1.6.2/corpusResources/meetings.xml",
        "forced_aligned/ES2002d.rttm",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<html>", "is damaged"),
        (zip_of({"other.txt": b""}), "has no corpusResources/meetings.xml"),
        (zip_of({"corpusResources/meetings.xml": bytes(5000)}), "unpacks to far more"),
        (bytes(20_000), "so is not AMI's"),
    ],
    ids=["damaged", "foreign", "swelling", "endless"],
)
def test_a_wrong_archive_is_refused_and_leaves_nothing(mirror, monkeypatch, content, message):
    monkeypatch.setattr(annotations, "MAX_UNPACKED", 4000)
    monkeypatch.setattr(fetching, "MAX_ARCHIVE", 10_000)
    mirror.files[MANUAL_ARCHIVE.path] = content
    with pytest.raises(InputError, match=message):
        get()
    assert [path.name for path in corpus_folder().iterdir()] in ([], [".lock"])


def test_two_fetches_at_once_download_each_file_once(mirror):
    command = [*SRR, "ami", "fetch", "ES2002d", "--skip-checksums"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert sorted(path for path, _ in mirror.asked) == sorted(mirror.files)


def test_wrong_ids_and_mirrors_are_refused(mirror):
    assert "'monday' is not an AMI meeting" in srr("ami", "fetch", "monday").stderr
    with pytest.raises(InputError, match="not a web address"):
        Fetcher("no-mirror").annotations(MANUAL_ARCHIVE)
    assert mirror.asked == []
    with pytest.raises(InputError, match="no meeting called 'ES2099a'"):
        get("ES2099a")
