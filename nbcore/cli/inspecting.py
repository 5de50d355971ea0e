"""Commands that only look."""

import math
import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from nbcore import recovery, sources
from nbcore.cli.common import (
    JsonOption,
    ModelOption,
    counted,
    inert,
    library_path,
    open_library,
    print_json,
    progress_bar,
    report_skipped,
)
from nbcore.errors import DamagedLibraryError, LibraryError, SourceError
from nbcore.results import WARNINGS, Explanation, Order, Row, Score, Skipped, View, fields_of
from nbcore.sources import RawMessage

_EVIDENCE_SHOWN = 20


def list_messages(
    ctx: typer.Context,
    only: Annotated[View | None, typer.Option(help="By label, or else by verdict.")] = None,
    search: Annotated[
        str | None, typer.Option(help="Words, and operators such as from: and -word.")
    ] = None,
    order: Annotated[Order, typer.Option(help="teach puts the most helpful first.")] = "date",
    limit: Annotated[int | None, typer.Option(min=0, help="The most to list.")] = None,
    text: Annotated[bool, typer.Option("--text", help="Include each body.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List messages, scored by the current model."""
    with open_library(ctx) as library:
        for row in library.iter_messages(only, search, order, limit):
            if as_json:
                print_json(_listed(row) | {"text": row.text} if text else _listed(row))
                continue
            print(
                f"{row.id:>7}  {(row.date or '')[:10]:10}  {row.label or '-':4}  {_verdict(row)}"
                f"  {inert(row.sender, 30)}  {inert(row.subject)}{_remarks(row)}"
            )
            if text:
                print(*(f"    {inert(line)}" for line in row.text.split("\n")), "", sep="\n")


def classify(
    ctx: typer.Context,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...")] = None,
    model: ModelOption = "combined",
    as_json: JsonOption = False,
) -> None:
    """Score the mail in the paths, or on standard input. Nothing is stored."""
    scored = 0
    with open_library(ctx) as library:
        if paths and paths != [Path("-")]:
            results = library.classify_paths(paths, model)
        else:
            results = library.classify_all(sources.read_stream(sys.stdin.buffer.read()), model)
        for result in results:
            if isinstance(result, Skipped):
                report_skipped(result)
                continue
            scored += 1
            if as_json:
                print_json(fields_of(result))
            else:
                shown = f"{inert(result.source)}  {inert(result.subject)}"
                print(f"{_verdict(result)}  {shown}{_remarks(result)}")
    if not scored:
        raise SourceError("There was no message to classify.")


def explain(
    ctx: typer.Context,
    message: Annotated[str, typer.Argument(metavar="ID|PATH")],
    model: ModelOption = "combined",
    as_json: JsonOption = False,
) -> None:
    """Show the evidence for one message's score."""
    with open_library(ctx) as library:
        # Files in MH folders have numbers for names; ./7 means the file.
        if message.isdecimal():
            explanation = library.explain(int(message), model)
            source = explanation.source
        else:
            found = _only_message(message)
            explanation, source = library.explain(found.raw, model), found.source
    if as_json:
        print_json(asdict(explanation) | {"source": source})
    else:
        print(*_explanation_lines(explanation), sep="\n")


def stats(ctx: typer.Context, as_json: JsonOption = False) -> None:
    """Show the totals."""
    with open_library(ctx) as library:
        totals = library.stats()
        if totals.updating:
            library.rescore()
            totals = library.stats()
    if as_json:
        print_json(asdict(totals))
        return
    print(
        f"{counted(totals.messages, 'message')}: {totals.spam:,} labelled spam, {totals.ham:,} ham."
    )
    needs = totals.needs
    if needs.spam or needs.ham:
        wanted = (("spam", needs.spam), ("ham", needs.ham))
        more = " and ".join(
            counted(count, f"more {label} label") for label, count in wanted if count
        )
        print(f"Verdicts begin after {more}.")
    elif needs.teach:
        print(
            f"To catch more spam, label the first {counted(needs.teach, 'message')}"
            " of `list --order teach`."
        )
    elif needs.variety:
        print("To catch more spam, label wanted mail from more senders as ham, newsletters too.")


def check(
    ctx: typer.Context,
    repair: Annotated[bool, typer.Option("--repair", help="Relearn from the labels.")] = False,
) -> None:
    """Check that the file is sound and that its counts equal a recount."""
    if not library_path(ctx).exists():  # opening it would make a sound, empty one
        raise LibraryError(f"There is no library at {library_path(ctx)}.")
    if repair:
        recovery.refuse_if_damaged(library_path(ctx))  # opening it may write
    with open_library(ctx) as library, progress_bar("Checking") as progress:
        problems = found = library.check(progress=progress)
        if found and repair:
            problems = library.check(True, progress)
    if problems:
        advice = [] if repair else ["`hamlight check --repair` may mend the library. If not,"]
        raise DamagedLibraryError(" ".join([*problems[:10], *advice]))
    for problem in found:
        print(f"Mended: {problem}")
    print("The library is sound.")


def evaluate(index: Path, model: ModelOption = "combined") -> None:
    """From an empty model, score each message of an index and then learn its label."""
    from nbcore import evaluation

    for entry, score in evaluation.evaluate(index, model):
        print(entry.path, entry.label, repr(score.log_odds), score.verdict)


def _listed(row: Row) -> dict[str, Any]:
    return {
        "id": row.id,
        "date": row.date,
        "from": row.sender,
        "label": row.label,
        "origin": row.origin,
        "folders": [{"account": each.account, "folder": each.folder} for each in row.folders],
        "arrived": row.arrived,
        **fields_of(row),
    }


def _verdict(score: Score) -> str:
    chance = "-" if score.held == "one-class" else f"{score.p_spam:.1%}"
    return f"{score.verdict:6} {chance:>6}"


def _remarks(score: Score) -> str:
    remarks = [*score.warnings, *([f"held: {score.held}"] if score.held else [])]
    return f"  [{', '.join(remarks)}]" if remarks else ""


def _only_message(path: str) -> RawMessage:
    folders, skipped = sources.find_folders([path])
    items = list(islice((item for folder in folders for item in folder.read()), 2)) or skipped
    if len(items) != 1:
        raise SourceError(f"{path} does not hold exactly one message. Import it, and give an id.")
    if isinstance(items[0], Skipped):
        raise SourceError(f"{path}: {items[0].reason}")
    return items[0]


def _explanation_lines(explanation: Explanation) -> Iterator[str]:
    yield inert(explanation.subject)
    yield from (f"Warning: {WARNINGS[code]}" for code in explanation.warnings)
    reason = f", by the rule for {inert(explanation.rule)}" if explanation.rule else ""
    chance = f": {explanation.p_spam:.1%} likely to be spam" * (explanation.held != "one-class")
    yield explanation.verdict + reason + chance
    if explanation.held and not explanation.rule:
        yield explanation.reason
    yield ""
    for each in explanation.evidence[:_EVIDENCE_SHOWN]:
        seen = "  seen in {} spam, {} ham".format(*each.seen) if each.seen else ""
        yield f"{each.weight:+9.3f}  {inert(each.field, 16)}  {inert(each.text, 36)}{seen}".rstrip()
    if rest := explanation.evidence[_EVIDENCE_SHOWN:]:
        yield f"{math.fsum(each.weight for each in rest):+9.3f}  the other {len(rest):,}"
    yield f"{explanation.prior:+9.3f}  prior"
    yield f"{explanation.log_odds:+9.3f}  log-odds by the {explanation.model} model"
