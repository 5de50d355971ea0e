"""The `textbook` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nbcore.cli.common import JsonOption, print_json
from nbcore.textbook.examples import TextbookModel

if TYPE_CHECKING:
    from nbcore.textbook.calculation import Calculation

_STEP_NAMES = {
    "prior": "prior",
    "present": '"{word}"',
    "absent": 'no "{word}"',
    "more present": "{times} more words",
    "more absent": "{times} more absent words",
    "product": "prior × likelihood",
}


def textbook(
    training: Annotated[Path, typer.Argument(metavar="TRAINING.csv", help="Rows of text,label.")],
    text: Annotated[str, typer.Argument(help="The message to classify.")],
    model: Annotated[TextbookModel, typer.Option(help="Which formulas to use.")] = "worked",
    smoothing: Annotated[bool, typer.Option(help="Add one to every count.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Work through naive Bayes step by step, in exact fractions."""
    from nbcore.textbook.calculation import calculate, count
    from nbcore.textbook.exact import in_full
    from nbcore.textbook.spreadsheet import read_examples

    calculation = calculate(count(read_examples(training)), text, model, smoothing)
    if as_json:
        fractions = {str(label): in_full(value) for label, value in calculation.joint.items()}
        p_spam = None if calculation.p_spam is None else float(calculation.p_spam)
        print_json({**fractions, "p_spam": p_spam, "verdict": calculation.verdict})
    else:
        _print_counts(calculation)
        _print_steps(calculation)
        _print_answer(calculation)


def _print_counts(calculation: "Calculation") -> None:
    for label, counts in calculation.counts.items():
        print(f"{label}: messages {counts.messages}, words {counts.words}")
    print(f"distinct words: {calculation.vocabulary}")
    if calculation.ignored:
        print("left out, as no training line holds them:", ", ".join(calculation.ignored))


def _print_steps(calculation: "Calculation") -> None:
    from nbcore.textbook.exact import log_text
    from nbcore.textbook.steps import steps

    rows = [["", "spam", "ln", "ham", "ln"]]
    for step in steps(calculation):
        name = _STEP_NAMES[step.kind].format(word=step.word, times=step.times)
        row = [f"{name} × {step.times}" if step.repeats else name]
        for label, value in step.values.items():
            row += [step.working(label), log_text(value)]
        rows.append(row)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for row in rows:
        print("   ".join(map(str.ljust, row, widths)).rstrip())
    print()


def _print_answer(calculation: "Calculation") -> None:
    from nbcore.textbook.exact import in_brief

    if calculation.p_spam is None:
        print("Both classes come to zero, so P(spam) is 0/0 and has no value. Use smoothing.")
    elif calculation.has_both_classes:
        print(f"P(spam) = spam/(spam + ham): {in_brief(calculation.p_spam)}")
    else:
        print("P(spam) is 1/2 until there are training lines of both classes.")
    print(f"verdict: {calculation.verdict}")
