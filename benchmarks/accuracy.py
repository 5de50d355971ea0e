"""Prints the accuracy, honesty and teaching tables, beside the peers.

The peers need Debian's bogofilter-bdb, crm114, rspamd and redis-server.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.corpora import HAMLIGHT, STREAMS, arguments, labelled_files, print_table, unpack
from nbcore import Library
from nbcore.results import Row

PEERS = {
    "bogofilter": "bogofilter",
    "CRM114, OSBF": "crm114",
    "4-gram logistic": "fourgram",
    "rspamd, Bayes alone": "rspamd",
}
ANSWERS, STARTS = 100, 5

Truth = dict[Path, bool]
# Whether it is spam, the log-odds, and the verdict if there is one.
Scored = list[tuple[bool, float, str]]


def run_stream(command: list[str]) -> Scored:
    lines = subprocess.check_output(command, text=True).splitlines()
    fields = ([*line.split(), ""] for line in lines)
    return [(label == "spam", float(score), verdict) for _, label, score, verdict, *_ in fields]


def ranking(scored: Scored) -> str:
    """1-ROCA%, and the spam missed at the threshold that loses 0.1% of the ham."""
    is_spam, scores = (np.array(column) for column in list(zip(*scored, strict=True))[:2])
    ham = np.sort(scores[~is_spam])
    missed = np.mean(scores[is_spam] <= ham[-1 - len(ham) // 1000])
    return f"{100 * (1 - roc_auc_score(is_spam, scores)):.3f} / {100 * missed:.1f}"


def honesty(scored: Scored) -> list[str]:
    """Ham lost, spam passed, mail unsure, and how much of the mail shown near 90% was wrong."""
    ham = [verdict for is_spam, _, verdict in scored if not is_spam]
    spam = [verdict for is_spam, _, verdict in scored if is_spam]
    near_90 = [is_spam != (score > 0) for is_spam, score, _ in scored if 1.4 < abs(score) < 3]
    return [
        f"{ham.count('spam') / len(ham):.2%}",
        f"{spam.count('ham') / len(spam):.2%}",
        f"{(ham + spam).count('unsure') / len(scored):.1%}",
        f"{mean(near_90):.0%} of {len(near_90)}" if near_90 else "-",
    ]


def after_twenty_of_each(scored: Scored) -> Scored:
    spam = np.cumsum([is_spam for is_spam, _, _ in scored])
    ham = np.arange(1, len(scored) + 1) - spam
    return scored[int(np.argmax(np.minimum(spam, ham) >= 20)) + 1 :]


class Mailbox:
    """A stream, imported with no labels, whose user always answers truly."""

    def __init__(self, truth: Truth, library: Library) -> None:
        self._truth, self.library = truth, library
        library.import_mail(list(truth), "none")
        self.rows = sorted(library.messages(), key=lambda row: row.source)

    def is_spam(self, row: Row) -> bool:
        return self._truth[Path(row.source.partition("#")[0])]

    def answer(self, row: Row) -> None:
        self.library.mark([row.id], "spam" if self.is_spam(row) else "ham")

    def rest(self, among: list[Row] | None = None) -> Scored:
        """The scores of the unlabelled mail. The labels are then forgotten."""
        rows = self.library.rows(row.id for row in among or self.rows)
        self.library.reset()
        return [(self.is_spam(row), row.log_odds, row.verdict) for row in rows if not row.label]

    def taught(self) -> Scored:
        self.library.rescore()  # or the last start's scores would guide this one's questions
        for _ in range(ANSWERS):
            self.answer(*self.library.teach())
        return self.rest()

    def sampled(self, chance: random.Random, spam: int, ham: int) -> Scored:
        rows = chance.sample(self.rows, len(self.rows))
        chosen = list(islice(filter(self.is_spam, rows), spam))
        chosen += islice((row for row in rows if not self.is_spam(row)), ham)
        for row in chance.sample(chosen, len(chosen)):
            self.answer(row)
        return self.rest()

    def corrected(self) -> Scored:
        """The user labels only what was not called rightly."""
        scored = []
        for old in self.rows:
            (row,) = self.library.rows([old.id])
            scored.append((self.is_spam(row), row.log_odds, row.verdict))
            if row.verdict != ("spam" if self.is_spam(row) else "ham"):
                self.answer(row)
        self.library.reset()
        return after_twenty_of_each(scored)

    def in_date_order(self) -> Scored:
        for position, row in enumerate(self.rows):
            if position % 4:
                self.answer(row)
        return self.rest()


def as_two_folders(mailbox: Mailbox, library: Library) -> Scored:
    """The same three quarters as `in_date_order`, imported as all the spam, then all the ham."""
    known = [row for position, row in enumerate(mailbox.rows) if position % 4]
    for is_spam in (True, False):
        paths = [row.source.partition("#")[0] for row in known if mailbox.is_spam(row) == is_spam]
        library.import_mail(paths, "spam" if is_spam else "ham")
    held_out = mailbox.rows[::4]
    scores = (library.classify(mailbox.library.raw(row.id)) for row in held_out)
    pairs = zip(held_out, scores, strict=True)
    return [(mailbox.is_spam(row), score.log_odds, score.verdict) for row, score in pairs]


def bogofilter_sampled(truth: Truth, chance: random.Random) -> Scored:
    paths = chance.sample(list(truth), len(truth))
    with tempfile.TemporaryDirectory() as home:
        command = ["bogofilter", "-C", "-d", home]
        for path in paths[:ANSWERS]:
            subprocess.run([*command, "-s" if truth[path] else "-n", "-I", path], check=True)
        names = "\n".join(map(str, paths[ANSWERS:]))
        lines = subprocess.check_output([*command, "-e", "-b", "-TT"], input=names, text=True)
    fields = (line.rsplit(maxsplit=1) for line in lines.splitlines())
    return [(truth[Path(name)], float(score) - 0.5, "") for name, score in fields]


def wrong_calls(trial: Callable[[random.Random], Scored]) -> str:
    runs = (trial(random.Random(start)) for start in range(STARTS))
    return f"{mean(mean(spam != (score > 0) for spam, score, _ in run) for run in runs):.2%}"


def print_streams(indexes: list[Path], peer: Path | None) -> None:
    ours = [run_stream([*HAMLIGHT, "evaluate", str(index)]) for index in indexes]

    def rows() -> Iterator[list[str]]:
        yield ["Hamlight", *map(ranking, ours)]
        for title, name in PEERS.items() if peer else ():
            commands = ([sys.executable, str(peer), name, str(index)] for index in indexes)
            yield [title, *(ranking(run_stream(command)) for command in commands)]

    names = [index.parent.name for index in indexes]
    print_table("1-ROCA% / spam missed% at 0.1% of ham lost", ["Filter", *names], rows())
    print_table(
        "Default verdicts, from 20 labels of each class",
        ["Stream", "Ham lost", "Spam passed", "Unsure", "Wrong near 90%"],
        (
            [name, *honesty(after_twenty_of_each(run))]
            for name, run in zip(names, ours, strict=True)
        ),
    )


def print_habits(index: Path, with_peers: bool) -> None:
    truth = labelled_files(index)
    with Library(None) as library, Library(None) as by_folders:
        mailbox = Mailbox(truth, library)
        share = round(ANSWERS * mean(truth.values()))
        teaching = [
            ["Teach", wrong_calls(lambda _: mailbox.taught())],
            ["At random", wrong_calls(lambda c: mailbox.sampled(c, share, ANSWERS - share))],
        ]
        if with_peers:
            teaching.append(
                ["At random, bogofilter", wrong_calls(lambda c: bogofilter_sampled(truth, c))]
            )
        print_table(f"{index.parent.name}: {ANSWERS} labels", ["Chosen", "Wrong calls"], teaching)
        habits = {
            f"{spam} spam, {ham} ham": [
                each
                for start in range(3)
                for each in mailbox.sampled(random.Random(start), spam, ham)
            ]
            for spam, ham in ((10, 10), (20, 200), (200, 20))
        }
        habits["Mistakes only"] = mailbox.corrected()
        habits["Three quarters, in date order"] = mailbox.in_date_order()
        habits["The same, as two folders"] = as_two_folders(mailbox, by_folders)
    print_table(
        f"{index.parent.name}: ways of labelling",
        ["Labels", "1-ROCA% / missed%", "Ham lost", "Spam passed", "Unsure", "Wrong near 90%"],
        ([name, ranking(scored), *honesty(scored)] for name, scored in habits.items()),
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--only", choices=["streams", "habits"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        indexes = [unpack(options.shared, name, Path(home)) for name in STREAMS]
        if options.only != "habits":
            print_streams(indexes, None if options.no_peers else options.shared / "tools" / "peer")
        if options.only != "streams":
            for index in indexes[::2]:
                print_habits(index, not options.no_peers)


if __name__ == "__main__":
    main()
