"""Contexts made worse on purpose."""

import random
from collections.abc import Sequence
from dataclasses import replace

from arex_eval.request_sets import Case
from corpus_tools.utterance import Utterance


def corrupted(cases: Sequence[Case], share: float) -> list[Case]:
    """That share of the words is dropped, replaced or followed by a stray word, as a recogniser would do.

    Stray words are drawn evenly from the set's vocabulary, so most are content words of some other talk.
    """
    chance = random.Random(0)
    vocabulary = sorted({word for case in cases for turn in case.context for word in turn.text.split()})

    def misheard(word: str) -> str:
        if chance.random() >= share:
            return word
        stray = chance.choice(vocabulary)
        return chance.choice(["", stray, f"{word} {stray}"])

    return [
        replace(
            case,
            context=tuple(Utterance(" ".join(map(misheard, turn.text.split()))) for turn in case.context),
        )
        for case in cases
    ]


def shuffled(cases: Sequence[Case], pool: Sequence[Case]) -> list[Case]:
    """Each request with the context of some other acronym's request."""
    chance = random.Random(0)
    return [
        replace(
            case, context=chance.choice([other for other in pool if other.acronym != case.acronym]).context
        )
        for case in cases
    ]
