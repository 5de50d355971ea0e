"""Mail is grouped by sender, list or campaign, and each group's query finds exactly its mail."""

import random

import pytest

from tests import mailbag
from tests.nbcore.looking import receive

OFFER = "Hello {0}, your parcel #{1} is on hold. Pay the fee at https://p.example/{1} today."
NAMES = ("Ana", "Bo", "Cy", "Di", "Ed", "Flo")


def campaign(count):
    return [
        mailbag.message(f"Parcel {n}", OFFER.format(NAMES[n % 6], n), f"x{n}@s{n}.example", n)
        for n in range(count)
    ]


def found_by(library, groups):
    found = [sorted(library.ids(search=group.query).tolist()) for group in groups]
    assert [len(ids) for ids in found] == [group.messages for group in groups]
    return found


def test_an_empty_library_has_no_senders(library):
    assert library.senders() == []
    assert library.contents([7]).messages == 0


def test_lists_and_senders_are_kept_apart(library):
    posts = [
        mailbag.message(sender=sender, hour=hour, list_id=f"{name} <Walks.club.example>")
        for hour, (sender, name) in enumerate(
            [("ana@example.org", "Old"), ("bo@example.org", "Old"), ("bo@example.org", "Walks")]
        )
    ]
    own = [mailbag.message(sender=each) for each in ("ANA@example.org", "Ana <ana@example.org>")]
    ids = receive(library, [*posts, *own, mailbag.message(sender="diana@example.org")])
    library.mark(ids[:1], "spam")
    groups = library.senders()
    assert found_by(library, groups) == [ids[:3], ids[3:5], ids[5:]]
    walks = groups[0]
    assert (walks.kind, walks.name, walks.addresses) == ("list", "Walks <Walks.club.example>", 2)
    assert (walks.spam, walks.labelled_spam, walks.ham, walks.unsure) == (1, 1, 0, 2)
    assert found_by(library, library.senders("walks -is:spam")) == [ids[1:3]]
    assert library.senders(limit=1) == [walks]
    assert len(library.ids(search="address:ana@example.org")) == 3


def test_an_address_that_writes_in_many_names_goes_by_the_address(library):
    receive(library, [mailbag.message(sender=f"{name} <notes@code.example>") for name in NAMES])
    assert [group.name for group in library.senders()] == ["notes@code.example"]


def test_near_copies_from_many_addresses_are_one_campaign_without_the_real_sender(library):
    real = [
        mailbag.message("Parcel", body, "post@post.example")
        for body in (OFFER.format("Bo", 1), "Thank you. We have handed it over at your front door.")
    ]
    ids = receive(library, [*real, *campaign(200)])
    receive(library, mailbag.ham(1))
    groups = library.senders()
    assert found_by(library, groups)[:2] == [ids[2:], ids[:2]]
    assert (groups[0].kind, groups[0].addresses) == ("campaign", 200)
    assert sorted(library.ids(search=f"like:{ids[5]}").tolist()) == [ids[0], *ids[2:]]
    contents = library.contents(ids)
    assert (contents.messages, contents.senders, contents.largest) == (202, 2, groups[:2])


def test_short_notes_and_replies_are_no_campaign(library):
    quoted = "Yes.\n> " + OFFER
    for n in range(8):
        note = mailbag.message(sender=f"a{n}@example.org")
        reply = mailbag.message("Re", quoted, f"b{n}@example.org", in_reply_to="<1@example.org>")
        receive(library, [note, reply])
    assert len(library.senders()) == 16


def test_queries_share_out_all_the_mail_whatever_senders_write(library):
    chance = random.Random(0)
    pieces = [*'"()- :%<>@\\', "OR", "%41", "a", "É", "İ", "is:spam", "“", "x.example", "\x7f"]

    def text():
        return "".join(chance.choices(pieces, k=chance.randrange(5)))

    mail = [
        mailbag.message(sender=text(), hour=n, **({"list_id": text()} if n % 3 == 0 else {}))
        for n in range(200)
    ]
    mailbag.add(library, mail + campaign(9))
    library.delete([1, 201])
    library.remove([2, 202])
    mailbag.add(library, campaign(20))
    library.undo()
    found = found_by(library, library.senders())
    assert sorted(id for ids in found for id in ids) == sorted(library.ids().tolist())


def checked(passed_for, sender="ana@shop.example", **headers):
    results = f"mx.example.net; dkim=pass header.d={passed_for}"
    return mailbag.message(sender=sender, authentication_results=results, **headers)


def test_a_ham_rule_for_a_list_holds_only_for_mail_that_the_list_sent(trained):
    walks = {"list_id": "Walks <walks.club.example>", "body": " ".join(mailbag.SPAM_WORDS)}
    claim = b"Authentication-Results: mx.example.net; dkim=pass header.d=club.example\n"
    forgeries = [
        mailbag.message(**walks),
        mailbag.message(**walks).replace(b"To: ", claim + b"To: "),
        checked("shop.example", **walks),
        checked("club.example", "pay@paypa1.com", **walks),
        mailbag.message(sender="x@list:walks.club.example", body=walks["body"]),
    ]
    before = [trained.classify(raw) for raw in forgeries]
    post, *_ = receive(trained, [checked("club.example", **walks), *forgeries])
    assert trained.rules.set("list:Walks.club.example", "ham") == 1
    assert [trained.classify(raw) for raw in forgeries] == before
    (row,) = trained.rows([post])
    assert (row.verdict, row.rule) == ("ham", "list:walks.club.example")
    trained.rules.set("shop.example", "spam")
    assert trained.rows([post])[0].verdict == "spam"


def test_a_spam_rule_for_a_list_gives_way_to_a_rule_for_a_person(library):
    senders = ("ana@example.org", "bo@example.org")
    ids = receive(
        library, [mailbag.message(sender=each, list_id="<a.example>") for each in senders]
    )
    library.rules.set("list:a.example", "spam")
    library.rules.set(senders[0], "ham")
    assert [row.verdict for row in library.rows(ids)] == ["ham", "spam"]
    assert library.ids("spam").tolist() == ids[1:]


@pytest.mark.parametrize(
    ("passed_for", "header", "address"),
    [
        ("shop.example", "<mailto:a@b.example>, <https://b.example/\n 1>", "https://b.example/1"),
        ("shop.example", "<file:///etc>, <mailto:a@b.example>", "mailto:a@b.example"),
        ("shop.example", "<javascript:x>", None),
        ("other.example", "<https://b.example/>", None),
    ],
)
def test_only_verified_mail_that_is_ham_offers_unsubscribing(library, passed_for, header, address):
    (id,) = receive(library, [checked(passed_for, list_unsubscribe=header)])
    assert library.unsubscribe_address(id) is None
    library.mark([id], "ham")
    assert library.unsubscribe_address(id) == address
    library.mark([id], "spam")
    assert library.unsubscribe_address(id) is None
