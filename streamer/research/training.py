"""The work behind `srr train`."""

import os
from pathlib import Path

from srr.corpus.meeting import Kind, LabelSet
from srr.errors import InputError, SettingsError
from srr.roles.files import save_model
from srr.training.custom import CustomRecipe
from srr.training.dbn.recipe import DbnRecipe
from srr.training.recipes import describe_labels, extract_all, recipe_called, train
from streamer.research.dataset import Dataset
from streamer.research.progress import progress
from streamer.settings.python_model import PythonModel, is_python

_LABEL_SETS: dict[str, LabelSet] = {"sapru": "sapru", "2011": "2011", "participantroles": "2011"}


def train_to_file(
    data: Dataset,
    model: str,
    *,
    labels: str | None,
    kinds: list[Kind],
    out: Path,
    force: bool,
    jobs: int,
) -> str:
    """Train and save a model, and say what it is."""
    recipe = _custom_recipe(model) if is_python(model) else recipe_called(model)
    if labels and labels.lower() not in _LABEL_SETS:
        raise SettingsError(f"There are no labels called {labels!r}. Choose sapru or 2011.")
    _check_free(out, force)
    usual: LabelSet = "2011" if isinstance(recipe, DbnRecipe) and not data.has_own else "sapru"
    label_set = _LABEL_SETS[labels.lower()] if labels else usual
    if label_set == "2011" and data.has_own:
        raise SettingsError(
            "The 2011 labels mean something else than labels in Sapru's layout, and are not pooled "
            "with them. Leave out --labels, or give only the AMI corpus as --data."
        )
    meetings = [meeting for meeting in data.meetings(label_set, jobs) if meeting.kind in kinds]
    if not meetings:
        raise data.lacks([label_set], kinds)

    if isinstance(recipe, CustomRecipe):
        fitted = recipe.fit(extract_all(recipe, meetings, jobs, progress), name="", labels="")
        _check_free(out, force)
        fitted.call("save", out)
        labelled = describe_labels(meetings)
        return f"Fitted {model} to {labelled}, and called its `save` with {out}"
    trained = train(recipe, meetings, name=out.stem, jobs=jobs, progress=progress)
    _check_free(out, force)  # training may have taken hours
    save_model(trained, out)
    info = trained.info
    return (
        f"Wrote {out}\n"
        f"  Labels:     {info.labels}\n"
        f"  Trained on: {info.trained_on}\n"
        f"  Cues:       {', '.join(info.cues)}\n"
        f"Use it with --model {out}"
    )


def _custom_recipe(file: str) -> CustomRecipe:
    model = PythonModel(file)
    if not (model.has("fit") and model.has("save")):
        raise SettingsError(
            f"To be trained, the model in {file} needs the methods `fit(windows, roles)` and "
            "`save(path)`. Add them, and have the file load what it saved."
        )
    return CustomRecipe(model)


def _check_free(out: Path, force: bool) -> None:
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give --out a file, such as {out / 'model.npz'}.")
    if out.exists() and not force:
        raise InputError(f"{out} exists. Choose another --out, or add --force to replace it.")
    out.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(out.parent, os.W_OK):
        raise InputError(f"{out.parent} cannot be written to. Choose another --out.")
