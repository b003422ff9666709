"""A model in a Python file. Loading one runs it, so only the command line may name one."""

import sys
from pathlib import Path
from types import ModuleType

from msgspec.structs import asdict, replace

from srr.errors import ModelError
from srr.roles.custom import CustomModel, run_custom
from streamer.settings import Settings

_MODULE = "srr_custom_model"


class _WithPythonModel(Settings, frozen=True, kw_only=True):
    """No settings file or record is ever read as this type, so neither can set the path."""

    path: Path


def is_python(model: str) -> bool:
    return model.lower().endswith(".py")


def with_python_model(settings: Settings, typed: str) -> Settings:
    """The settings with the file that `--model` named. Only its name goes into the record."""
    path = _existing(typed)
    return _WithPythonModel(**asdict(replace(settings, model=path.name)), path=path)


def with_model_of(other: Settings, settings: Settings) -> Settings:
    """`settings` with the other's model, whether that is a name or the command line's file."""
    if isinstance(other, _WithPythonModel):
        return with_python_model(settings, str(other.path))
    return replace(settings, model=other.model)


def split_python_model(settings: Settings) -> tuple[Settings, list[str]]:
    """Plain settings, and the Python file if there is one, for another process's command line."""
    plain = Settings(**{name: getattr(settings, name) for name in Settings.__struct_fields__})
    return plain, [str(settings.path)] if isinstance(settings, _WithPythonModel) else []


def python_model(settings: Settings) -> PythonModel | None:
    """The model that the command line named, if it named a Python file and roles are on."""
    if isinstance(settings, _WithPythonModel) and settings.roles:
        return PythonModel(settings.path)
    return None


class PythonModel(CustomModel):
    """The `model` that a Python file defines. As a script can, the file may import neighbours."""

    def __init__(self, file: str | Path) -> None:
        self._path = path = _existing(file)
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        module.__file__ = str(path)
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        source = path.read_bytes()
        run_custom(path.name, lambda: exec(compile(source, path, "exec"), vars(module)))
        if not hasattr(module, "model"):
            raise ModelError(
                f"{path} defines no `model`. End it with a line like `model = Mine()`."
            )
        super().__init__(module.model, path.name)

    def __reduce__(self) -> tuple[type[PythonModel], tuple[Path]]:
        """A copy, for another fold or another process, runs the file afresh."""
        return PythonModel, (self._path,)


def _existing(file: str | Path) -> Path:
    if not (path := Path(file).expanduser()).is_file():
        raise ModelError(f"{file} does not exist. Check the path given to --model.")
    return path.resolve()
