"""`srr analyse`: recordings at full speed, with no server."""

import typer

from streamer.cli import options

app = typer.Typer()


@app.command()
def analyse(
    sources: options.Sources,
    out: options.Out = None,
    config: options.Config = None,
    names: options.Names = None,
    chair: options.Chair = None,
    formal_roles: options.FormalRoles = None,
    exclude: options.Exclude = None,
    offsets: options.Offsets = None,
    model: options.Model = None,
    hop: options.Hop = None,
    window: options.Window = None,
    roles: options.Roles = None,
    yes: options.Yes = False,
) -> None:
    """Analyse a recording at full speed, and write its tables and report."""
    from streamer.meeting import batch
    from streamer.settings import load_settings
    from streamer.sources.opening import open_source

    settings = load_settings(
        config,
        names=names,
        chair=chair,
        formal_roles=formal_roles,
        exclude=exclude,
        offsets=offsets,
        model=model,
        hop=hop,
        window=window,
        roles=roles,
    )
    print(batch.analyse(open_source(sources, settings, yes=yes), settings, out) / "report.html")
