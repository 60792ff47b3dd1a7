"""What becomes of the marks that words come with. Files and streams ask the same question here."""

from enum import Enum, auto

WEIGHED = "earmark"  # `Transcript.marks_by` once earmark has chosen every mark


class Policy(Enum):
    KEEP = auto()  # they stay, and only stretches that lack marks are punctuated
    WEIGH = auto()  # they are our recogniser's, and count as evidence beside the model's scores
    REPLACE = auto()  # they count for nothing, though what a recogniser heard beside them does


def by_recognizer(marks_by: str | None) -> bool:
    return marks_by not in (None, WEIGHED)


def policy_for(marks_by: str | None, redo: bool) -> Policy:
    if redo:
        return Policy.REPLACE
    return Policy.WEIGH if by_recognizer(marks_by) else Policy.KEEP
