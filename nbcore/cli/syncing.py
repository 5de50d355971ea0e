"""The commands `sync` and `status`."""

import sys
from datetime import UTC, datetime
from typing import Annotated

import typer

from nbcore import Library
from nbcore.account_values import Account, AccountError, SyncSummary
from nbcore.cli.common import (
    JsonOption,
    inert,
    open_library,
    print_json,
    progress_bar,
    report_skipped,
)
from nbcore.cli.credentials import PasswordOption, find_password
from nbcore.errors import HamlightError
from nbcore.sources.folder import printable


def sync(
    ctx: typer.Context,
    password_stdin: PasswordOption = False,
    follow: Annotated[bool, typer.Option("--follow", help="Keep going until stopped.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Make one pass over every watched folder and account."""
    reporter = _Reporter(as_json, only_news=follow)
    with open_library(ctx) as library:
        watches, accounts = library.watches.all(), library.accounts.connected()
        if not watches and not accounts:
            print("There are no accounts or watched folders.", file=sys.stderr)
        if follow:
            from nbcore.cli.following import Follower

            def report(name: str, outcome: SyncSummary | HamlightError) -> None:
                reporter.report(name, outcome)
                reporter.report_pauses(library)

            Follower(library, report).run(lambda server: find_password(server, password_stdin))
            return
        for watch in watches:
            with progress_bar("Reading") as progress:
                summary = library.watches.read(watch, progress)
            reporter.report(printable(watch.path), summary)
        for account in accounts:
            reporter.report(account.server.name, _sync_account(library, account, password_stdin))
        reporter.report_pauses(library)
    raise typer.Exit(int(reporter.has_failed))


def status(ctx: typer.Context, as_json: JsonOption = False) -> None:
    """Show each account's state at its last sync, and what the filter has done there."""
    with open_library(ctx) as library:
        if not (as_json or library.accounts.all()):
            print("There are no accounts. Add one with `hamlight account add`.")
        for account in library.accounts.all():
            work, name = library.accounts.workload(account.id), account.server.name
            if as_json:
                synced = account.synced and datetime.fromtimestamp(account.synced, UTC).isoformat()
                fields = {"account": account.id, "name": name, "state": account.state}
                more = {"trouble": account.trouble or None, "waiting": account.waiting}
                print_json({**fields, **work._asdict(), **more, "synced": synced})
                continue
            counts = {**work._asdict(), "still to fetch": account.waiting}
            numbers = ", ".join(f"{count:,} {what}" for what, count in counts.items())
            print(
                inert(
                    f"{account.id}  {name}  {account.state}: {numbers}. {account.trouble}"
                ).strip()
            )


def _sync_account(
    library: Library, account: Account, password_stdin: bool
) -> SyncSummary | AccountError:
    """A failure is returned, so that the other accounts still get their turn."""
    from nbcore.imap import account_sync
    from nbcore.imap.connection import Connection

    try:
        password = find_password(account.server, password_stdin)
    except AccountError as error:
        return error
    if rest := library.accounts.seconds_of_rest(account.id):
        return AccountError(
            f"{account.trouble} It is left alone for {-(-rest // 60)} minutes more."
        )
    if library.stats().updating:
        library.rescore()
    try:
        with Connection(account.server, password) as line, progress_bar("Fetching") as progress:
            return account_sync.sync(account.id, line, lambda job: job(library), progress)
    except AccountError as error:
        library.accounts.note_attempt(account.id, error)
        return error


class _Reporter:
    def __init__(self, as_json: bool, only_news: bool) -> None:
        self._as_json = as_json
        self._only_news = only_news
        self._last: dict[str, object] = {}
        self._paused: set[int] = set()
        self.has_failed = False

    def report(self, name: str, outcome: SyncSummary | HamlightError) -> None:
        seen = str(outcome) if isinstance(outcome, HamlightError) else outcome
        is_repeat, self._last[name] = self._last.get(name) == seen, seen
        if isinstance(outcome, HamlightError):
            self.has_failed = True
            if not is_repeat:
                print(inert(f"hamlight: {name}: {outcome}"), file=sys.stderr)
            return
        counts = {
            "added": len(outcome.arrived),
            "labelled": outcome.labelled,
            "moved": outcome.moved,
            "returned": outcome.returned,
        }
        if self._only_news and is_repeat and not any(counts.values()):
            return
        if self._as_json:
            skipped = [each._asdict() for each in outcome.skipped]
            print_json({"source": name, **counts, "waiting": outcome.waiting, "skipped": skipped})
        else:
            counts["still to fetch"] = outcome.waiting
            parts = [f"{count:,} {what}" for what, count in counts.items() if count]
            print(inert(f"{name}: {', '.join(parts) or 'nothing new'}."))
            for each in outcome.skipped:
                report_skipped(each)
        sys.stdout.flush()

    def report_pauses(self, library: Library) -> None:
        paused = [account for account in library.accounts.all() if account.moving == "paused"]
        for account in paused:
            if account.id not in self._paused:
                name = inert(account.server.name)
                print(
                    f"hamlight: {name}: Moving is paused after a burst of spam verdicts.",
                    f"Review it with: hamlight account moving {account.id} on",
                    file=sys.stderr,
                )
        self._paused = {account.id for account in paused}
