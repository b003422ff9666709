"""The archives of AMI's annotations: where they are, how they are checked, what is unpacked."""

import hashlib
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from srr.corpus.ami import ALIGNMENTS, MANUAL, SAPRU
from srr.errors import InputError

MAX_UNPACKED = 2**30
MAX_MEMBERS = 50_000
_MANIFEST = ".files"
_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,80}"


@dataclass(frozen=True, slots=True)
class Archive:
    """An archive of annotations: its address, its checksum, and the members to unpack."""

    folder: str
    """Where in the corpus it is unpacked."""
    path: str
    """Its URL, relative to its server."""
    md5: str | None
    wanted: str
    """A pattern for the end of a member's name. Its one group is the unpacked path."""
    essential: str
    """A glob that must match after unpacking."""

    def is_in(self, corpus: Path) -> bool:
        folder = corpus / self.folder
        manifest = folder / _MANIFEST
        listed = manifest.read_text().split() if manifest.is_file() else []
        return any(folder.glob(self.essential)) and all((folder / x).is_file() for x in listed)

    def verify(self, file: Path) -> None:
        with file.open("rb") as content:
            digest = hashlib.file_digest(content, partial(hashlib.md5, usedforsecurity=False))
        if self.md5 and digest.hexdigest() != self.md5:
            raise InputError(
                f"{Path(self.path).name} arrived with the MD5 {digest.hexdigest()}, not "
                f"{self.md5}. Try again. If the server has a newer edition that you trust, run "
                "`srr ami fetch --skip-checksums`."
            )

    def unpack(self, file: Path, corpus: Path) -> None:
        """Put the wanted files into the corpus, if the whole archive is sound."""
        with tempfile.TemporaryDirectory(prefix=".unpacking-", dir=corpus) as scratch:
            try:
                names = self._extract(file, Path(scratch))
            except tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError:
                raise self._refusal("is damaged") from None
            if not any(Path(scratch).glob(self.essential)):
                raise self._refusal(f"has no {self.essential}")
            folder = corpus / self.folder
            folder.mkdir(exist_ok=True)
            (folder / _MANIFEST).write_text("\n".join(names))  # first: a stop leaves it unmet
            for name in names:
                (folder / name).parent.mkdir(exist_ok=True)
                Path(scratch, name).replace(folder / name)

    def _extract(self, file: Path, scratch: Path) -> list[str]:
        names, total = set(), 0
        for count, (name, size, read) in enumerate(_members(file)):
            if (total := total + size) > MAX_UNPACKED or count > MAX_MEMBERS:
                raise self._refusal("unpacks to far more than AMI's annotations")
            if read and (match := re.search(rf"(?:^|/){self.wanted}\Z", name)):
                target = scratch / match[1]
                target.parent.mkdir(exist_ok=True)
                with read() as packed, target.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                names.add(match[1])
        return sorted(names)

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{Path(self.path).name} {cause}. Try again, or check the mirror.")


def _members(file: Path) -> Iterator[tuple[str, int, Callable[[], IO[bytes]] | None]]:
    """Each member's name and size, and a way to read it if it is a plain file."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            for info in archive.infolist():
                yield info.filename, info.file_size, partial(archive.open, info)
    else:
        with tarfile.open(file) as tar:
            for member in tar:
                read = partial(tar.extractfile, member) if member.isreg() else None
                yield member.name, member.size, read  # type: ignore[misc]


MANUAL_ARCHIVE = Archive(
    folder=MANUAL,
    path=f"AMICorpusAnnotations/{MANUAL}.zip",
    md5="b9db091820ca3bd2d8f41a774e43d475",
    wanted=rf"((?:corpusResources|words|participantRoles)/{_NAME}\.xml|LICENCE\.txt)",
    essential="corpusResources/meetings.xml",
)
SAPRU_ARCHIVE = Archive(
    folder=SAPRU,
    path=f"AMICorpusAnnotations/{SAPRU}.tar.gz",
    md5="6a94cc2a1396d93a2a45dd408552f35d",
    wanted=rf"((?:non)?scenario/{_NAME}\.csv|Readme\.txt)",
    essential="*/*.csv",
)
# GitHub packs a commit afresh for each request, so the commit's hash stands in for a checksum.
ALIGNMENT_ARCHIVE = Archive(
    folder=ALIGNMENTS,
    path="9527b7c64846fb38316a610f32e9d3466bd6d8b7.tar.gz",
    md5=None,
    wanted=rf"(?:AMI/(?:train|dev|test)/(?=.*\.rttm)|(?=LICENSE\Z))({_NAME})",
    essential="*.rttm",
)
ARCHIVES = (MANUAL_ARCHIVE, SAPRU_ARCHIVE, ALIGNMENT_ARCHIVE)
