"""What a look-up found, and whether it is enough to assert."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.events import Meaning, RankedPage, Status
from corpus_tools.page import Page

ASSERT_AT = 0.8
"""The least confidence that is shown as an answer."""
OFFER_AT = 0.1
"""The least confidence that is worth offering as a guess."""
SUREST = 0.99
"""A ranked guess never claims certainty."""
MAX_PAGES = 10
_MAX_MEANINGS = 6
_DEFINITION_LENGTH = 280
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"”]{2}[.!?])\s+(?=[A-Z])|\n")
_LEFTOVERS = re.compile(r" ?\([ ,;:]{0,8}\)|(?<=\()[ ,;]{1,8}")


@dataclass(frozen=True, slots=True)
class Finding:
    status: Status
    meanings: tuple[Meaning, ...]
    pages: tuple[RankedPage, ...]
    why: str


def decide(
    meanings: Sequence[Meaning], pages: Sequence[RankedPage], why: str, assert_at: float = ASSERT_AT
) -> Finding:
    """`meanings` are best first, and their confidences are probabilities."""
    ranked = tuple(pages[:MAX_PAGES])
    if meanings and meanings[0].confidence >= assert_at:
        return Finding("answered", tuple(meanings[:_MAX_MEANINGS]), ranked, why)
    if meanings and meanings[0].confidence >= OFFER_AT:
        offered = tuple(meaning for meaning in meanings[:3] if meaning.confidence >= OFFER_AT / 5)
        return Finding("unsure", offered, ranked, why)
    return Finding(
        "unknown", (), ranked, "Nothing that I know fits this conversation. It may be an in-house term."
    )


def one_of(findings: dict[str, Finding]) -> Finding:
    """Terms that sound alike: offer the best meaning of each."""
    meanings = [
        replace(meaning, term=term, confidence=round(meaning.confidence / len(findings), 4))
        for term, finding in findings.items()
        for meaning in finding.meanings[:1]
    ]
    meanings.sort(key=lambda meaning: -meaning.confidence)
    pages = tuple(RankedPage(m.title, m.url, m.confidence) for m in meanings if m.url)
    why = f"That sounded like {' or '.join(findings)}."
    return Finding("unsure" if meanings else "unknown", tuple(meanings[:3]), pages, why)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def short_definition(page: Page) -> str:
    """The page's first sentence, and the next of that paragraph if it fits a card."""
    first, *rest = sentences(_LEFTOVERS.sub("", page.text[:1500]).strip().partition("\n")[0])
    if rest and len(first) + len(rest[0]) < _DEFINITION_LENGTH:
        return f"{first} {rest[0]}".strip()
    return (
        first
        if len(first) < 1.5 * _DEFINITION_LENGTH
        else first[:_DEFINITION_LENGTH].rpartition(" ")[0] + "…"
    )
