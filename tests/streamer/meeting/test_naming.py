import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr import lettered
from srr.errors import SettingsError
from streamer.meeting.naming import named
from streamer.settings import load_settings

FILES = ["Ana", "Ben", "Cy", "Di"]


def names(own, given):
    return [person.name for person in named(lettered(len(own), own), load_settings(names=given))]


@given(st.permutations(list(zip(FILES, ["PM", "ID", "UI", "ME"], strict=True))))
def test_names_that_the_files_have_go_with_those_files_and_take_their_formal_roles(given):
    settings = load_settings(
        names=[n.upper() for n, _ in given], formal_roles=[r for _, r in given]
    )
    people = named(lettered(4, FILES), settings)
    assert [(person.name, person.formal_role) for person in people] == [
        ("ANA", "PM"),
        ("BEN", "ID"),
        ("CY", "UI"),
        ("DI", "ME"),
    ]


@pytest.mark.parametrize(
    ("own", "given", "expected"),
    [
        (FILES, "W,X,Y,Z", "W,X,Y,Z"),
        (FILES, "Ana,Benjamin,,Diana", "Ana,Benjamin,Cy,Diana"),
        (FILES, "Di,Cy,Ben,Anna", "Anna,Ben,Cy,Di"),
        (["AnaSilva", "ZoeLi"], "Zoë,Ana", "Ana,Zoë"),
        (["Ben", "Ben (2)"], "Ben,Ben", "Ben,Ben"),
        (["A", "B"], "B,A", "B,A"),
    ],
)
def test_other_names_go_in_order(own, given, expected):
    assert names(own, given) == expected.split(",")


@pytest.mark.parametrize("given", ["Di,X,Y,Z", "W,Ana,Cy,Z", "Ben,Ben,Ben,Ben"])
def test_a_contradiction_is_refused(given):
    with pytest.raises(SettingsError, match="in this order: Ana, Ben, Cy, Di"):
        names(FILES, given)


def test_the_last_formal_role_may_be_left_empty():
    people = named(lettered(3), load_settings(formal_roles="PM,ID,"))
    assert [person.formal_role for person in people] == ["PM", "ID", None]
    assert len(named(lettered(2), load_settings(formal_roles="PM,ID,"))) == 2
