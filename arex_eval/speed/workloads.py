"""Each command with its input, for timing."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arex_eval.speed.cost import Command, Cost, cost_of, tellmemore
from arex_eval.speed.inputs import LAST_CARD, Sources, drawn_run
from arex_eval.speed.screen import cost_on_screen

Prepare = Callable[[Sources, int, Path], Command]
"""Writes an input of that size into the folder, and gives the command that reads it."""

_MAX = ("--speed", "max")
_API = """
import sys
from pathlib import Path
from assistant import Meeting, read_transcript

with Meeting() as meeting:
    for utterance in read_transcript(Path(sys.argv[1])):
        meeting.hear(utterance)
"""


@dataclass(frozen=True)
class Workload:
    name: str
    prepare: Prepare
    usual: int = 1
    unit: str = ""
    """Empty where the command has no input that grows."""
    measure: Callable[[Command, Path], Cost] = cost_of
    runs: int = 1
    """Of which the median counts."""


def _fixed(*words: str) -> Prepare:
    return lambda *_: tellmemore(*words)


def _on(make: Callable[[Sources, int, Path], Path], *words: str) -> Prepare:
    return lambda sources, size, folder: tellmemore(*words, make(sources, size, folder))


def _api(sources: Sources, turns: int, folder: Path) -> Command:
    return [sys.executable, "-c", _API, sources.talk(turns, folder)]


def _notes(sources: Sources, turns: int, folder: Path) -> Command:
    """Of the latest log, which this makes."""
    replay = tellmemore("replay", sources.talk(turns, folder), *_MAX, "--json", "--suggestions", "off")
    cost_of(replay, folder)
    return tellmemore("notes")


def _glossary_import(sources: Sources, entries: int, folder: Path) -> Command:
    terms = sources.glossary(entries, folder)
    return tellmemore("glossary", "import", terms, "--glossary", folder / "ours.csv")


def _on_glossary(*words: str) -> Prepare:
    def prepare(sources: Sources, entries: int, folder: Path) -> Command:
        cost_of(_glossary_import(sources, entries, folder), folder)
        return tellmemore("glossary", *words, "--glossary", folder / "ours.csv")

    return prepare


def _index_build(sources: Sources, pages: int, folder: Path) -> Command:
    return tellmemore("index", "build", sources.pages(pages, folder), "--out", folder / "index")


def _on_index(word: str) -> Prepare:
    def prepare(sources: Sources, pages: int, folder: Path) -> Command:
        cost_of(_index_build(sources, pages, folder), folder)
        return tellmemore("index", word, folder / "index")

    return prepare


def _arex_eval(*arguments: str | Path) -> Command:
    return [Path(sys.executable).with_name("arex-eval"), *arguments]


def _run(sources: Sources, count: int, folder: Path) -> Command:
    return _arex_eval("run", sources.requests(count, folder), "--out", folder / "run")


def _on_runs(word: str, runs: int) -> Prepare:
    def prepare(sources: Sources, count: int, folder: Path) -> Command:
        requests = sources.requests(count, folder)
        return _arex_eval(word, requests, *(drawn_run(requests, seed) for seed in range(runs)))

    return prepare


_HOUR = (700, "turns")  # about an hour of an AMI meeting
_GLOSSARY = (500, "entries")
_REQUESTS = (100, "requests")
WORKLOADS = (
    Workload("--help", _fixed("--help"), runs=9),
    Workload("demo", _fixed("demo", *_MAX, "--json")),
    Workload("replay text", _on(Sources.talk, "replay", *_MAX, "--json"), *_HOUR),
    Workload(
        "replay on screen",
        _on(Sources.talk, "replay", *_MAX),
        *_HOUR,
        partial(cost_on_screen, last_words=LAST_CARD),
    ),
    Workload("replay audio", _on(Sources.speech, "replay", *_MAX, "--json"), 120, "s"),
    Workload("Python API", _api, *_HOUR),
    Workload("ask", _on(Sources.talk, "ask", "RSI", "--context"), *_HOUR),
    Workload("search", _on(Sources.talk, "search", "wrist pain", "--context"), *_HOUR),
    Workload("notes", _notes, *_HOUR),
    Workload("explain", _on(Sources.prose, "explain"), 500, "words"),
    Workload("simplify", _on(Sources.prose, "simplify"), 30, "words"),
    Workload("doctor", _fixed("doctor")),
    Workload("glossary import", _glossary_import, *_GLOSSARY),
    Workload("glossary add", _on_glossary("add", "RR", "Real Reaction"), *_GLOSSARY),
    Workload("glossary list", _on_glossary("list"), *_GLOSSARY),
    Workload("glossary remove", _on_glossary("remove", "T0X"), *_GLOSSARY),
    Workload("glossary learn", _on(Sources.talk, "glossary", "learn"), *_HOUR),
    Workload("glossary known", _fixed("glossary", "known", "T0X")),
    Workload("arex-eval run", _run, *_REQUESTS),
    Workload("arex-eval score", _on_runs("score", 1), *_REQUESTS),
    Workload("arex-eval compare", _on_runs("compare", 2), *_REQUESTS),
    Workload("index build", _index_build, 2000, "pages"),
    Workload("index info", _on_index("info")),
    Workload("index use", _on_index("use")),  # last, as it changes which index answers
)
