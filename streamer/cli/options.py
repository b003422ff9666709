"""The options that several commands share. Each defaults to None: see `streamer.settings`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE...",
        help="A multichannel file; one file per person, or their folder or zip; an AMI meeting "
        "ID; an RTTM file; or - for a pipe.",
    ),
]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="A YAML settings file. Options override it.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The meeting's folder.")]
Names = Annotated[str | None, Option(metavar="A,B,…", help="Names to show, in order.")]
Chair = Annotated[str | None, Option(metavar="NAME", help="Who chairs. Inferred if not given.")]
FormalRoles = Annotated[
    str | None, Option(metavar="PM,ID,…", help="Formal roles, in order, for the dbn3 model.")
]
Exclude = Annotated[str | None, Option(metavar="NAME,…", help="People to leave out.")]
Offsets = Annotated[
    str | None, Option(metavar="S,S,…", help="The second at which each person's file starts.")
]
Model = Annotated[
    str | None, Option(metavar="NAME|FILE", help="default, dbn1, dbn2, dbn3, or a model file.")
]
Hop = Annotated[float | None, Option(metavar="SECONDS", help="Time between updates (20).")]
Window = Annotated[float | None, Option(metavar="SECONDS", help="Time that is judged (60).")]
Roles = Annotated[
    bool | None, Option("--roles/--no-roles", help="Estimate roles, or give talk statistics only.")
]
Yes = Annotated[bool, Option("--yes", "-y", help="Download without asking.")]
