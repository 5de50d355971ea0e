"""The `thunderbird` commands."""

from pathlib import Path

import typer

from nbcore.cli.common import inert, library_path, open_library

thunderbird = typer.Typer(name="thunderbird", help="The Thunderbird add-on.", no_args_is_help=True)


@thunderbird.command()
def install(ctx: typer.Context) -> None:
    """Register Hamlight with Thunderbird, and write the add-on's file."""
    from nbcore.thunderbird import installing

    addon = installing.install(library_path(ctx))
    print("In Thunderbird, open Add-ons and Themes, and drop this file on it:")
    print(inert(str(addon)))
    if kind := installing.sandbox():
        print(f"A {kind} Thunderbird cannot start Hamlight. Use one outside a sandbox.")


@thunderbird.command()
def uninstall(ctx: typer.Context) -> None:
    """Undo `install`, and forget Thunderbird's accounts. Mail and labels stay."""
    from nbcore.thunderbird import installing

    with open_library(ctx) as library:
        installing.uninstall(library)
    print("Uninstalled. If Thunderbird is closed now, remove the add-on there later.")


@thunderbird.command()
def host(ctx: typer.Context, manifest: Path, addon: str) -> None:
    """Answer the add-on. Thunderbird runs this."""
    from nbcore.thunderbird.host import serve

    serve(library_path(ctx), manifest, addon)
