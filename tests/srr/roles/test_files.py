import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr.errors import ModelError
from srr.roles.files import MAX_BYTES, SHIPPED, load_model, save_model, shipped_models

GOOD = (SHIPPED / "dbn3.npz").read_bytes()


class Trap:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def member(name):
    return zipfile.ZipFile(io.BytesIO(GOOD)).read(name)


def altered(path, changes, method=zipfile.ZIP_DEFLATED):
    """A good model with some members replaced, or with None left out."""
    names = zipfile.ZipFile(io.BytesIO(GOOD)).namelist()
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in ({name: member(name) for name in names} | changes).items():
            if content is not None:
                archive.writestr(name, content)
    return path


def note(**changes):
    content = json.loads(member("srr.json"))
    content["format"] = changes.pop("format", content["format"])
    content["info"] |= changes
    return {"srr.json": json.dumps(content)}


@pytest.mark.parametrize("name", ["default", "dbn1", "dbn2", "dbn3"])
def test_a_shipped_model_survives_saving(tmp_path, name):
    model = load_model(name.upper())
    save_model(model, tmp_path / "copy")
    copy = load_model(tmp_path / "copy")
    assert name in shipped_models() and copy.info == model.info and copy.info.name == name
    np.testing.assert_equal(dict(copy.arrays()), dict(model.arrays()))
    assert [path.name for path in tmp_path.iterdir()] == ["copy"]


def test_an_unknown_name_lists_the_shipped_ones():
    with pytest.raises(ModelError, match=r"'dbn4'.* default, dbn1, dbn2, dbn3"):
        load_model("dbn4")


def test_no_pickle_is_ever_run(tmp_path):
    trap = Trap(tmp_path / "ran")
    (tmp_path / "pickle.npz").write_bytes(pickle.dumps(trap))
    inside = altered(tmp_path / "inside.npz", {"scales.npy": npy(np.array([trap], object))})
    for path in (tmp_path / "pickle.npz", inside):
        with pytest.raises(ModelError, match="is not an srr model"):
            load_model(path)
    assert not trap.path.exists()


HUGE_HEADER = npy(np.zeros(3)).replace(b"(3,), }" + b" " * 12, b"(3000000000000,), }")
BROKEN = {
    "foreign": ({"srr.json": None}, "is not an srr model"),
    "newer": ({"srr.json": '{"format": 2, "info": 7}'}, "format 2, and this srr reads format 1"),
    "other kind": (note(kind="os.system"), "unknown kind"),
    "wrong kind": (note(kind="recogniser"), "not hold a whole model"),
    "bad note": (note(cues=3), "damaged"),
    "array missing": ({"means.npy": None}, "'means' is missing"),
    "wrong shape": ({"scales.npy": npy(np.ones(2))}, r"scales is shaped \(2,\)"),
    "negative": ({"floorless.npy": npy(-np.ones(4))}, "floorless is out of range"),
    "not a number": ({"scales.npy": npy(np.full(3, np.nan))}, "damaged"),
    "text": ({"scales.npy": npy(np.array(["a", "b", "c"]))}, "damaged"),
    "huge header": ({"scales.npy": HUGE_HEADER}, "damaged"),
    "many arrays": ({f"{n}.npy": b"" for n in range(1001)}, "over the limit"),
}


@pytest.mark.parametrize(("changes", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_wrong_model_is_named_with_the_cause(tmp_path, changes, cause):
    with pytest.raises(ModelError, match=rf"m\.npz .*{cause}"):
        load_model(altered(tmp_path / "m.npz", changes))


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_model_past_the_limit_is_refused_packed_or_not(tmp_path, method):
    with pytest.raises(ModelError, match="over the limit"):
        load_model(altered(tmp_path / "m.npz", {"big.npy": bytes(MAX_BYTES)}, method))


@given(st.integers(0, len(GOOD) - 1), st.binary(max_size=8), st.booleans())
def test_damage_is_noticed_or_harmless(tmp_path_factory, at, noise, cut):
    path = tmp_path_factory.getbasetemp() / "damaged.npz"
    path.write_bytes(GOOD[:at] + noise + (b"" if cut else GOOD[at + len(noise) :]))
    try:
        model = load_model(path)
    except ModelError as error:
        assert "damaged.npz" in str(error)
    else:
        np.testing.assert_equal(model.arrays(), load_model("dbn3").arrays())
