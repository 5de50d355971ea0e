"""Takes a stream of arrivals into the library as steps, with one transaction for each batch."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, nullcontext, suppress

from nbcore import steps
from nbcore.errors import CancelledError, LimitError
from nbcore.mail.identity import identity
from nbcore.mail.mime import read_parts
from nbcore.operations import upkeep
from nbcore.operations.batch_writer import Arrival, BatchWriter, Tally
from nbcore.operations.core import Core
from nbcore.operations.deduplicator import PARTIAL
from nbcore.parsing.batch import BATCH_MESSAGES, ParsedBatch, Work, batches, parse_batch
from nbcore.parsing.queue import ParseQueue
from nbcore.steps import Steps
from nbcore.store import flushing, identities, journal, messages, settings

# Larger batches are a little quicker, but a click may have to wait for one to be stored.
_MESSAGES_A_STEP = 50

# Runs inside each batch's transaction, with its arrivals and each one's (message, folder).
Stored = Callable[[Sequence[Arrival], Sequence[tuple[int, int]]], None]
_Numbered = tuple[list[Arrival], list[int | None]]
Queue = ParseQueue[_Numbered]


def receive(
    core: Core,
    arrivals: Iterable[Arrival],
    tally: Tally,
    stored: Stored,
    action: int = 0,
    is_alone: bool = False,
    queue: Queue | None = None,
) -> Steps[None]:
    """`arrivals` is read on another thread, so it must not use the library.

    A caller with many streams may lend an empty `queue`, whose workers then serve them all.
    """
    most = BATCH_MESSAGES if is_alone else _MESSAGES_A_STEP
    stream = batches(arrivals, lambda each: len(each.message.raw), most)
    lent = closing(Queue()) if queue is None else nullcontext(queue)
    with lent as queue, flushing.in_background(core.db) as flush:
        is_read = False
        while not is_read or queue:
            if not is_read and not queue.is_full:
                batch = yield from steps.on_thread(lambda _: next(stream, []))
                if not (is_read := not batch):
                    queue.put(*_request(core, batch, action))
                continue
            (batch, numbers), parsed = yield from queue.take()
            yield 0, 0
            _write(core, batch, numbers, parsed, tally, stored, action)
            if queue:
                flush()
            yield 0, 0
            yield from upkeep.tidy(core, when_idle=False)


def identified(arrival: Arrival) -> Arrival:
    """For a folder that has been read before: known mail is then not parsed again."""
    with suppress(LimitError):
        return arrival._replace(identity=identity(read_parts(arrival.message.raw)))
    return arrival


def _request(core: Core, batch: list[Arrival], action: int) -> tuple[_Numbered, list[bytes], Work]:
    with core.state.snapshot():
        known = messages.find(core.db, [each.identity for each in batch if each.identity])
        needs_format1 = identities.any_in_format1(core.db, removed_too=not action)
    numbers: list[int | None] = []
    raws: list[bytes] = []
    work = Work.STORE | (Work.FORMAT1 if needs_format1 else Work.NOTHING)
    for arrival in batch:
        if arrival.identity in known and not known[arrival.identity].flags & PARTIAL:
            numbers.append(None)
        else:
            numbers.append(len(raws))
            raws.append(arrival.message.raw)
    if any(each.claim.sign for each in batch):
        work |= Work.WORDS
    return (batch, numbers), raws, work


def _write(
    core: Core,
    batch: list[Arrival],
    numbers: list[int | None],
    parsed: ParsedBatch,
    tally: Tally,
    stored: Stored,
    action: int,
) -> None:
    db, summary = core.db, tally.summary
    with core.change(durable=False):
        require_in_force(core, action)
        unparsed = {each.identity for each, n in zip(batch, numbers, strict=True) if n is None}
        if unparsed - messages.find(db, unparsed).keys():  # deleted since they were recognised
            raws = [each.message.raw for each in batch]
            parsed = steps.run(parse_batch(raws, Work.STORE | Work.WORDS))
            numbers = list(range(len(batch)))
        touched, labelled = len(tally.touched), summary.spam + summary.ham
        stored(batch, BatchWriter(core, action, tally).write(batch, numbers, parsed))
        journal.count_messages(db, action, len(tally.touched) - touched)
        if new_labels := summary.spam + summary.ham - labelled:
            settings.put(db, "unconverged", settings.get(db, "unconverged", 0) + new_labels)
        upkeep.save_scores(core)


def finish(core: Core, action: int = 0) -> Steps[None]:
    """Fit the weights to the labels that came in bulk, those of work that was cut short too."""
    with core.state.snapshot():
        new_labels = settings.get(core.db, "unconverged", 0)
    sweeps, is_done = core.trainer.solver.converge(new_labels), not new_labels
    while not is_done:
        with core.change(durable=False):
            require_in_force(core, action)
            if is_done := next(sweeps, None) is None:
                settings.put(core.db, "unconverged", 0)
            core.save_labels(action)
        yield 0, 0
    yield from upkeep.tidy(core, when_idle=True)


def require_in_force(core: Core, action: int) -> None:
    if action and not journal.is_in_force(core.db, action):
        raise CancelledError("The import was undone.")
