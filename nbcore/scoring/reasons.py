"""Why a message got its verdict, in plain sentences."""

from nbcore.results import Evidence, Hold, Score
from nbcore.scoring.balance import balance

HOLDS: dict[Hold, str] = {
    "one-class": "There is no telling until you have labelled both spam and ham.",
    "few-labels": "Verdicts begin once you have labelled 5 spam and 5 ham.",
    "narrow-ham": (
        "It looks like spam, but you have labelled too little ham of its kind to be sure."
        " Mark wanted mail from more senders as ham, newsletters and receipts too."
    ),
    "reply": "It looks like spam, but it answers a message that you sent.",
    "correspondent": "It looks like spam, but it is really from someone that you have written to.",
    "unverified": (
        "It looks like spam. You trust this sender, but your mail server could not verify"
        " that it is from them."
    ),
    "impersonation": "It reads like ham, but the sender may not be who they seem.",
}


def reason(score: Score, evidence: list[Evidence]) -> str:
    if score.rule:
        return f"Your rule for {score.rule} makes it {score.verdict}."
    if score.held:
        return HOLDS[score.held]
    return balance(score, evidence)
