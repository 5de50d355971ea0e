"""The `rule` commands."""

from typing import Annotated, Literal

import typer

from nbcore.cli.common import (
    counted,
    inert,
    open_library,
)

rule = typer.Typer(name="rule", help="Always ham or always spam, by sender.", no_args_is_help=True)


@rule.command("set")
def set_rule(
    ctx: typer.Context,
    sender: Annotated[str, typer.Argument(help="An address, a domain or list:ID.")],
    label: Literal["spam", "ham", "none"],
    bring_back: Annotated[
        bool, typer.Option("--bring-back", help="Put what it moved back in the inbox.")
    ] = False,
) -> None:
    """Make or change a rule, or with none remove it."""
    with open_library(ctx) as library:
        changed = library.rules.set(sender, None if label == "none" else label)
        now = "no rule" if label == "none" else f"always {label}"
        print(inert(f"{sender}: {now}. This changes {counted(changed, 'verdict')}."))
        if label != "spam" and (count := library.rules.moved_by(sender)):
            moved = counted(count, "message")
            if bring_back:
                library.rules.bring_back(sender)
                print(f"{moved} will go back at the next sync.")
            else:
                print(f"The old rule moved {moved} to Junk. Add --bring-back to put them back.")


@rule.command("list")
def list_rules(ctx: typer.Context) -> None:
    """Show the rules."""
    with open_library(ctx) as library:
        for sender, label in sorted(library.rules.all().items()):
            print(inert(f"{label:4}  {sender}"))


@rule.command("trust")
def trust(ctx: typer.Context) -> None:
    """Make an always-ham rule for everyone whom you have written to."""
    with open_library(ctx) as library:
        people = library.rules.correspondents()
        library.rules.trust(people)
    print(f"Made {counted(len(people), 'rule')}.")
