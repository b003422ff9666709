import pytest
from praatio import textgrid
from pympi import Elan

from srr.corpus.tiers import read_tiers
from srr.errors import InputError

TIERS = {"Zoë speech": [(0.5, 2.25, "speech"), (3, 4, 'a "word"')], "Zoë role": []}


def write_textgrid(path, tiers, form="long_textgrid"):
    grid = textgrid.Textgrid(0, 10)
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, 10))
    grid.addTier(textgrid.PointTier("points", [(1, "x")], 0, 10))
    grid.save(str(path), format=form, includeBlankSpaces=True)
    return path


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
def test_a_textgrid_reads_the_same_however_it_was_saved(tmp_path, form, encoding, newline):
    path = write_textgrid(tmp_path / "a.TextGrid", TIERS, form)
    path.write_text(path.read_text("utf-8"), encoding, newline=newline)
    assert read_tiers(path) == TIERS


def test_elan_tiers_are_in_seconds_and_a_dependent_tier_has_its_parents_times(tmp_path):
    eaf = Elan.Eaf()
    eaf.add_tier("talk")
    eaf.add_annotation("talk", 3000, 4000, " speech ")
    eaf.add_annotation("talk", 500, 2250, "")
    eaf.add_linguistic_type("note", "Symbolic_Association", timealignable=False)
    eaf.add_tier("role", "note", parent="talk")
    eaf.add_ref_annotation("role", "talk", 3500, "neutral")
    eaf.to_file(str(tmp_path / "a.eaf"))
    expected = {"default": [], "talk": [(3, 4, "speech")], "role": [(3, 4, "neutral")]}
    assert read_tiers(tmp_path / "a.eaf") == expected


@pytest.mark.parametrize("name", ["a.eaf", "a.TextGrid"])
@pytest.mark.parametrize("content", [b"", b"<html/>", b"ooBinaryFile\x08TextGrid\xff\x00"])
def test_a_damaged_file_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} is damaged"):
        read_tiers(tmp_path / name)
