"""Fills the cache with AMI's annotations and headsets, asking before anything large."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from srr.corpus.ami import ALIGNMENTS, Corpus
from srr.errors import InputError
from streamer.ami.annotations import (
    ALIGNMENT_ARCHIVE,
    ARCHIVES,
    MANUAL_ARCHIVE,
    SAPRU_ARCHIVE,
    Archive,
)
from streamer.ami.cache import corpus_folder
from streamer.progress import progress_bar

AMI_SERVER = "https://groups.inf.ed.ac.uk/ami"
ALIGNMENT_SERVER = "https://github.com/nttcslab-sp/diar-forced-alignment/archive"
MAX_ARCHIVE = 500 * 10**6
MAX_HEADSET = 2 * 10**9
_BYTES_PER_SECOND = 32_000  # of one headset: 16 bits at 16 kHz
_USUAL_SECONDS = 2100


class Fetcher:
    """Downloads AMI's annotations and headsets into the cache. A mirror replaces both servers."""

    def __init__(self, mirror: str | None = None, *, checksums: bool = True) -> None:
        self.folder = corpus_folder()
        self._mirror = (mirror or os.environ.get("SRR_AMI_MIRROR", "")).rstrip("/")
        self._checksums = checksums

    def annotations(self, archive: Archive) -> None:
        if archive.is_in(self.folder):
            return

        def unpack(file: Path) -> None:
            if self._checksums:
                archive.verify(file)
            archive.unpack(file, self.folder)

        server = ALIGNMENT_SERVER if archive is ALIGNMENT_ARCHIVE else AMI_SERVER
        target = self.folder / f"{archive.folder}.download"
        with self._locked():
            if not archive.is_in(self.folder):
                self._download(server, archive.path, target, MAX_ARCHIVE, unpack)
                target.unlink()

    def headset(self, target: Path) -> None:
        path = f"AMICorpusMirror/{target.relative_to(self.folder).as_posix()}"
        with self._locked():
            if not target.is_file():
                self._download(AMI_SERVER, path, target, MAX_HEADSET, partial(_check_wav, path))

    def _download(
        self, server: str, path: str, target: Path, most: int, check: Callable[[Path], None]
    ) -> None:
        from streamer.ami.download import download

        name = target.name.removesuffix(".download")
        if not sys.stderr.isatty():
            print(f"Downloading {name}", file=sys.stderr)
        with progress_bar(name, in_bytes=True) as progress:
            url = f"{self._mirror or server}/{path}"
            download(url, target, most=most, check=check, progress=progress)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Lock the cache, so that two commands do not download one file at once."""
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            yield


def fetch(fetcher: Fetcher, ids: Sequence[str], labelled: str | None, *, yes: bool) -> list[str]:
    """Download the annotations and these meetings' headsets, and return what went wrong."""
    from streamer.ami.download import check_room

    fetcher.annotations(MANUAL_ARCHIVE)
    problems = _each([partial(fetcher.annotations, archive) for archive in ARCHIVES[1:]])
    corpus = Corpus(fetcher.folder)
    wanted = [corpus.meeting(id).id for id in ids]
    if labelled:
        wanted += [m.id for m in corpus.labelled("2011" if labelled == "2011" else "sapru")]
    files, size = _missing(corpus, list(dict.fromkeys(wanted)))
    if files:
        question = f"{len(files)} headset files are to be downloaded, about {_amount(size)}."
        if yes or not labelled:
            print(question, file=sys.stderr)
        else:
            _ask(question)
        check_room(fetcher.folder, size)
    return problems + _each([partial(fetcher.headset, file) for file in files])


def ensure(id: str, *, yes: bool) -> None:
    """Download a meeting's missing headsets. No server is contacted before the user agrees."""
    fetcher = Fetcher()
    corpus = Corpus(fetcher.folder)
    if corpus.index.is_file():
        files, size = _missing(corpus, [id])
        if not files:
            return
    else:
        size = 4 * _USUAL_SECONDS * _BYTES_PER_SECOND
    if not yes:
        timing = fetcher.folder / ALIGNMENTS / f"{id}.rttm"
        other = f" For its timing alone, give {timing} instead." if timing.is_file() else ""
        _ask(
            f"The audio of {id} is not here yet: it is a download of about {_amount(size)}.", other
        )
    if not corpus.index.is_file():
        fetcher.annotations(MANUAL_ARCHIVE)
        for problem in _each([partial(fetcher.annotations, SAPRU_ARCHIVE)]):
            print(f"srr: going on without reference labels. {problem}", file=sys.stderr)
    for file in corpus.headsets(id):
        fetcher.headset(file)


def _missing(corpus: Corpus, ids: Sequence[str]) -> tuple[list[Path], int]:
    """The headsets that are not in the cache, and about how many bytes they are."""
    seconds = {
        file: corpus.meeting(id).duration or _USUAL_SECONDS
        for id in ids
        for file in corpus.headsets(id)
        if not file.is_file()
    }
    return list(seconds), round(sum(seconds.values()) * _BYTES_PER_SECOND)


def _each(jobs: Sequence[Callable[[], None]]) -> list[str]:
    """Run the jobs and gather what went wrong. Three failures in a row are the server's."""
    problems, in_a_row = [], 0
    for job in jobs:
        try:
            job()
            in_a_row = 0
        except InputError as error:
            problems.append(str(error))
            if (in_a_row := in_a_row + 1) == 3:
                break
    return problems


def _ask(fact: str, other_way: str = "") -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"{fact} Add --yes to go ahead.{other_way}")
    print(f"{fact} Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    with suppress(EOFError):
        if input().strip().lower() in ("y", "yes"):
            return
    raise InputError(f"No audio was downloaded.{other_way}")


def _amount(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


def _check_wav(name: str, file: Path) -> None:
    """Check that a file is WAV audio. AMI publishes no checksums, and some lengths are wrong."""
    from streamer import wav

    with file.open("rb") as content:
        extent = wav.measure(content)
    if not (extent and extent.seconds):
        raise InputError(f"{Path(name).name} arrived, but is not WAV audio. Check the mirror.")
