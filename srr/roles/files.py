"""Model files: an .npz of plain numbers, with a format version and a note of what the model is.

Nothing in a file is ever run: pickled arrays are refused, and `kind` only chooses from `_CLASSES`.
"""

import io
import zipfile
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from srr.errors import ModelError
from srr.events import ModelInfo
from srr.roles.model import StoredModel

MODEL_FORMAT = 1
MAX_BYTES = 64 * 2**20
"""The largest model file, packed or unpacked."""
MAX_ARRAYS = 1000
SHIPPED = Path(__file__).parents[1] / "models"
_CLASSES = {"recogniser": ("srr.roles.recogniser", "Recogniser"), "dbn": ("srr.roles.dbn", "Dbn")}
_NOTE = "srr.json"
_REMEDY = "Give a file that `srr train` wrote, or train it again."


class _Version(msgspec.Struct):
    """The part of a model file's note that every format has."""

    format: int


class _Note(_Version):
    """A model file's `srr.json`."""

    info: ModelInfo


def shipped_models() -> list[str]:
    """The names of the models that come with srr, the default first."""
    return sorted((path.stem for path in SHIPPED.glob("*.npz")), key=lambda n: (n != "default", n))


def load_model(name_or_path: str | Path) -> StoredModel:
    """A shipped model by its name, or the model in a file."""
    name = str(name_or_path).lower()
    if name.endswith(".py"):
        raise ModelError(
            f"{name_or_path} is Python code, which srr never runs for a settings file or a record. "
            "If you trust it, give it with --model on the command line, or as an object in Python."
        )
    path = SHIPPED / f"{name}.npz" if name in shipped_models() else Path(name_or_path).expanduser()
    if not path.is_file():
        raise ModelError(
            f"There is no model called {str(name_or_path)!r}. Give a model file, or one of "
            f"{', '.join(shipped_models())}."
        )
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        info, arrays = _unpack(content, path)
    except ModelError:
        raise
    except Exception:  # zipfile, zlib and numpy each have their own ways to fail on damage
        raise ModelError(f"{path} is damaged, or is not an srr model. {_REMEDY}") from None
    if info.kind not in _CLASSES:
        raise ModelError(f"{path} is a model of an unknown kind, {info.kind[:40]!r}. Upgrade srr.")
    module, class_name = _CLASSES[info.kind]
    try:
        model: StoredModel = getattr(import_module(module), class_name)(info, arrays)
    except (ValueError, LookupError, TypeError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ModelError(f"{path} does not hold a whole model: {problem}. {_REMEDY}") from None
    return model


def save_model(model: StoredModel, path: str | Path) -> None:
    """Write a model file atomically. The same model always gives the same bytes."""
    members = {_NOTE: msgspec.json.encode(_Note(MODEL_FORMAT, model.info))}
    for name, array in model.arrays().items():
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    partial = Path(f"{path}.partial")
    try:
        with zipfile.ZipFile(partial, "w") as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _unpack(content: bytes, path: Path) -> tuple[ModelInfo, dict[str, NDArray[Any]]]:
    too_large = ModelError(
        f"{path} is over the limit for a model: {MAX_BYTES // 2**20} MiB in {MAX_ARRAYS} arrays. "
        f"{_REMEDY}"
    )
    if len(content) > MAX_BYTES:
        raise too_large
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if len(members) > MAX_ARRAYS or sum(member.file_size for member in members) > MAX_BYTES:
            raise too_large
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise ValueError("other methods unpack past the size that they declare")
        files = {member.filename: archive.open(member).read(member.file_size) for member in members}

    note = files.pop(_NOTE)
    if (version := msgspec.json.decode(note, type=_Version).format) != MODEL_FORMAT:
        raise ModelError(
            f"{path} is in model format {version}, and this srr reads format {MODEL_FORMAT}. "
            "Upgrade srr, or train the model again."
        )
    arrays = {name.removesuffix(".npy"): _numbers(data) for name, data in files.items()}
    return msgspec.json.decode(note, type=_Note).info, arrays


def _numbers(data: bytes) -> NDArray[Any]:
    array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise ValueError("not finite numbers")
    return array
