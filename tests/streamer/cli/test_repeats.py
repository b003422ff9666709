import pytest
import typer
from typer.core import TyperOption
from typer.testing import CliRunner

from srr.errors import SettingsError
from streamer.cli import app


def single_valued(command, words=()):
    """Each command's words with each of its options that takes one value."""
    for name, inner in getattr(command, "commands", {}).items():
        yield from single_valued(inner, (*words, name))
    for option in command.params:
        if isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
            yield [*words, option.opts[0]]


def refusal(*words):
    error = CliRunner().invoke(app, words).exception
    assert isinstance(error, SettingsError), words
    return str(error)


def test_every_command_refuses_a_repeated_option():
    found = list(single_valued(typer.main.get_command(app)))
    assert ["ami", "fetch", "--mirror"] in found and ["analyse", "--model"] in found
    for *words, option in found:
        assert f"{option} is given 2 times" in refusal(*words, option, "1", f"{option}=2")


def test_the_refusal_says_how_to_give_a_list_or_a_switch():
    assert "commas" in refusal("analyse", "x", "--exclude", "Ana", "--exclude", "Ben")
    assert "--roles or --no-roles" in refusal("analyse", "x", "--no-roles", "--roles")


@pytest.mark.parametrize("words", [["--device", "a", "--device", "b"], ["--title", "--title"]])
def test_an_option_that_may_repeat_and_a_value_that_looks_like_one_pass(words):
    assert CliRunner().invoke(app, ["live", *words, "--help"]).exit_code == 0
