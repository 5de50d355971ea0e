"""The `senders` command."""

from dataclasses import asdict
from typing import Annotated

import typer

from nbcore.cli.common import JsonOption, inert, open_library, print_json


def senders(
    ctx: typer.Context,
    search: Annotated[str | None, typer.Option(help="Count only the mail that this finds.")] = None,
    limit: Annotated[int | None, typer.Option(min=0, help="The most to list.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List senders, mailing lists and campaigns, the largest first."""
    with open_library(ctx) as library:
        groups = library.senders(search, limit)
    if groups and not as_json:
        print(f"messages    spam     ham  unsure  {'name':44}  search")
    for group in groups:
        if as_json:
            print_json(asdict(group))
        else:
            counts = (group.messages, group.spam, group.ham, group.unsure)
            print(*(f"{count:>8,}" for count in counts), sep="", end="  ")
            print(inert(group.name, 44), inert(group.query), sep="  ")
