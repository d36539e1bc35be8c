"""The sets for difficulty, acronyms and simplification. A public one is read from its folder."""

from dataclasses import dataclass
from pathlib import Path

from arex_eval.records import packed_or_plain, read_json
from corpus_tools.errors import UserError
from corpus_tools.files import read_text


@dataclass(frozen=True, slots=True)
class Rated:
    """A word or phrase of CompLex, with its difficulty from 0 to 1."""

    sentence: str
    term: str
    difficulty: float


@dataclass(frozen=True, slots=True)
class Simplified:
    source: str
    references: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Tagged:
    tokens: list[str]
    labels: list[str]


def complex_words(folder: Path, split: str, kind: str = "single") -> list[Rated]:
    text = read_text(packed_or_plain(folder, f"lcp_{kind}_{split}.tsv"))
    rows = (line.split("\t") for line in text.split("\n")[1:] if line)
    try:
        return [Rated(sentence, term, float(score)) for _, _, sentence, term, score in rows]
    except ValueError as error:
        raise UserError(f"{folder} does not hold CompLex's five columns") from error


def sdu_sentences(folder: Path, split: str) -> list[tuple[list[str], list[str]]]:
    """Each sentence's tokens, and their labels: O, or B- or I- with short or long."""
    rows = read_json(packed_or_plain(folder, f"{split}.json"), list[_Tagged])
    return [(row.tokens, row.labels) for row in rows]


def asset(folder: Path, split: str) -> list[Simplified]:
    return _parallel(folder, f"asset.{split}", 10)


def turkcorpus(folder: Path) -> list[Simplified]:
    return _parallel(folder, "test.truecase.detok", 8)


def lines(folder: Path, name: str) -> list[str]:
    return read_text(packed_or_plain(folder, name)).strip().splitlines()


def _parallel(folder: Path, stem: str, references: int) -> list[Simplified]:
    columns = [lines(folder, f"{stem}.{end}") for end in ("orig", *(f"simp.{n}" for n in range(references)))]
    if len(set(map(len, columns))) > 1:
        raise UserError(f"the files {folder / stem}.* differ in length")
    return [Simplified(row[0], row[1:]) for row in zip(*columns, strict=True)]
