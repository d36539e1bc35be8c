"""A glossary in memory."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from corpus_tools.terms import Mention, is_term, term_key

_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Entry:
    """One sense of a term. A term that is defined but stands for nothing is its own `expansion`."""

    term: str
    expansion: str
    definition: str = ""
    url: str = ""

    @property
    def sense(self) -> str:
        """What two entries for a term share when they are the same sense."""
        words = self.definition if self.expansion == self.term else self.expansion
        return " ".join(words.casefold().replace("-", " ").split())

    def updated(self, newer: "Entry") -> "Entry":
        """With the details that a later entry for this sense gives."""
        return Entry(self.term, self.expansion, newer.definition or self.definition, newer.url or self.url)


class Glossary:
    """Entries by term, however the term is spelled. `path` is the file that they came from."""

    def __init__(self, entries: Iterable[Entry] = (), path: Path | None = None) -> None:
        self.path = path
        self._senses: dict[str, dict[str, Entry]] = {}
        self._phrases: dict[tuple[str, ...], str] = {}
        self._phrase_lengths: dict[str, set[int]] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        """Hold an entry in memory; `add_entry` saves one. A sense given twice keeps the details of both."""
        senses = self._senses.setdefault(term_key(entry.term), {})
        sense = entry.sense
        if old := senses.get(sense):
            entry = old.updated(entry)
        senses[sense] = entry
        if not is_term(entry.term) and (words := tuple(_WORD.findall(entry.term.lower()))):
            self._phrases.setdefault(words, entry.term)
            self._phrase_lengths.setdefault(words[0], set()).add(len(words))

    def mentions(self, text: str) -> Iterator[Mention]:
        """Where the text holds the terms that are not shaped like acronyms: "Bluebird", "golden path"."""
        found = list(_WORD.finditer(text)) if self._phrases else []
        words = [word[0].lower() for word in found]
        for at, word in enumerate(words):
            for length in sorted(self._phrase_lengths.get(word, ()), reverse=True):
                if at + length <= len(words) and (term := self._phrases.get(tuple(words[at : at + length]))):
                    yield Mention(term, found[at].start(), found[at + length - 1].end())
                    break

    def entries(self, term: str) -> list[Entry]:
        return list(self._senses.get(term_key(term), {}).values())

    @property
    def terms(self) -> list[str]:
        """Each term once, as the glossary writes it."""
        return [next(iter(senses.values())).term for senses in self._senses.values()]

    def __iter__(self) -> Iterator[Entry]:
        return (entry for senses in self._senses.values() for entry in senses.values())
