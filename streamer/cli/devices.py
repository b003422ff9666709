"""`srr devices`, and the options that say where live audio comes from."""

from typing import Annotated

import typer
from typer import Option

app = typer.Typer()

Device = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="An input, by part of its name. Repeat it for several headsets."),
]
Channels = Annotated[
    str | None, Option(metavar="1,2,…", help="Each person's channel, counting from 1.")
]
RawRate = Annotated[int | None, Option(metavar="HZ", help="The rate of a pipe with no header.")]
RawChannels = Annotated[
    int | None, Option(metavar="N", help="The number of channels in a pipe with no header.")
]
RawEncoding = Annotated[
    str | None, Option(metavar="NAME", help="Its samples: s16le (default), s24le, s32le or f32le.")
]
