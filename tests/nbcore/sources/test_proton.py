import json

import pytest

from tests.nbcore.sources.making import (
    ARRIVED,
    by_subject,
    mail,
    read,
    reasons,
    tarred,
    write,
    zipped,
)

METADATA = {  # by subject, with the folder, role and flag that it should give
    "inbox": ({"LabelIDs": ["0", "5", "15"]}, "Inbox", "inbox", None),
    "spam": ({"LabelIDs": ["5", "4"], "Flags": 1 << 27}, "Spam", "junk", None),
    "sent": ({"LabelIDs": ["2", "5", "7"]}, "Sent", "sent", None),
    "starred": ({"LabelIDs": ["6", "10"]}, "Archive", "other", "ham"),
    "answered": ({"LabelIDs": ["tag==", "own=="], "IsReplied": 1}, "Work/Tax", "other", "ham"),
    "away": ({"LabelIDs": ["0"], "IsReplied": True, "Flags": 1 << 8}, "Inbox", "inbox", None),
    "not spam": ({"LabelIDs": ["0"], "Flags": 1 << 27}, "Inbox", "inbox", "ham"),
}
LABELS = [{"ID": "tag==", "Path": "Red", "Type": 1}, {"ID": "own==", "Path": "Work/Tax", "Type": 3}]


def versioned(payload):
    return {"Version": 1, "Payload": payload}


@pytest.mark.parametrize("wrap", [versioned, dict])
@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_each_message_has_its_own_folder_and_flags(tmp_path, wrap, pack):
    files = {"mail/damaged.eml": mail("damaged"), "mail/damaged.metadata.json": b'{"Lab'}
    for subject, (metadata, *_) in METADATA.items():
        files[f"mail/{subject}==.eml"] = mail(subject)
        text = json.dumps(wrap(metadata | {"Time": ARRIVED}))
        files[f"mail/{subject}==.metadata.json"] = text.encode()
    files["mail/labels.json"] = json.dumps(versioned(LABELS)).encode()
    items = read(write(tmp_path, {"export": pack(files)} if pack else files))
    messages = by_subject(items)
    assert reasons(items) == ["missing or damaged, so its message has no folder"]
    assert messages.pop("damaged").role == "other"
    assert {name: [each.folder, each.role, each.flag] for name, each in messages.items()} == {
        subject: expected for subject, (_, *expected) in METADATA.items()
    }
    assert {each.arrived for each in messages.values()} == {ARRIVED}
