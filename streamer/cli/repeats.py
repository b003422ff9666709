"""Refuses an option that is given twice, of which the parser would silently keep the last."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperGroup, TyperOption

from srr.errors import SettingsError


class NoRepeats(TyperGroup):
    """The top-level group. It checks the options of every command under it."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _check(typer.Context(command, ctx, name), rest)
        return name, command, rest


def _check(context: typer.Context, args: list[str]) -> None:
    command = context.command
    _, rest, given = command.make_parser(context).parse_args(list(args))
    for option, count in Counter(given).items():
        if count > 1 and isinstance(option, TyperOption) and _keeps_last(option):
            joins = ", with commas between its items" * ("," in (option.metavar or ""))
            names = " or ".join([*option.opts, *option.secondary_opts])
            raise SettingsError(f"{names} is given {count} times. Give it once{joins}.")
    if isinstance(command, TyperGroup) and rest and (inner := command.commands.get(rest[0])):
        _check(typer.Context(inner, context, rest[0]), rest[1:])


def _keeps_last(option: TyperOption) -> bool:
    """A plain flag, such as --yes, means the same however often it is given."""
    return not option.multiple and (not option.is_flag or bool(option.secondary_opts))
