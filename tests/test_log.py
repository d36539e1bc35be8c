import stat
from pathlib import Path

import pytest

from assistant.events import Answer, Level, Listening, Meaning, Notice, RankedPage, TermHeard
from assistant.log import LogWriter, list_logs, read_header, read_log
from corpus_tools.errors import UserError
from corpus_tools.utterance import Repair, Utterance

PAGE = RankedPage("QUIC", "https://example.org/QUIC", 0.9)
MEANING = Meaning("QUIC", "A transport.", "index", 0.9, PAGE.title, PAGE.url)
EVENTS = [
    Listening("microphone", "listening"),
    Utterance("What is QUIC?\nÉt voilà", "Zoë", 1.5, 2.5, (Repair("quick", ("QUIC",)),)),
    TermHeard("QUIC", 1.5),
    Answer(
        1, "QUIC", "spoken", 1.5, "answered", "index", "QUIC", "A transport.", 0.9, 7, (PAGE,), (MEANING,), ""
    ),
]
VERSION_1 = (Path(__file__).parent / "fixtures" / "log-v1.jsonl").read_text(encoding="utf-8")


@pytest.fixture
def log():
    writer = LogWriter("../Weekly review")
    for event in [*EVENTS, Level("microphone", 0.5)]:
        writer.write(event)
    yield writer.path  # still open, as after a kill
    writer.close()


def test_events_can_be_read_back_as_soon_as_they_are_written(log):
    assert list(read_log(log)) == EVENTS
    assert list_logs() == [log]
    assert read_header(log).title == "../Weekly review"


def test_only_its_owner_can_read_a_log(log):
    assert stat.S_IMODE(log.stat().st_mode) == 0o600
    assert stat.S_IMODE(log.parent.stat().st_mode) == 0o700


def test_a_log_cut_at_any_byte_keeps_its_whole_lines(log, tmp_path):
    whole, torn = log.read_bytes(), tmp_path / "torn.jsonl"
    for length in range(whole.index(b"\n"), len(whole)):
        torn.write_bytes(whole[:length])
        assert list(read_log(torn)) == EVENTS[: whole[: length + 1].count(b"\n") - 1]


@pytest.mark.parametrize("damage", [b"\0\xff", b"[1]", b'{"type": "term", "term": 5}', b'{"type": []}'])
def test_a_damaged_line_is_reported_and_the_rest_is_kept(log, damage):
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join([lines[0], damage + b"\n", *lines[1:]]))
    assert list(read_log(log)) == [Notice(f"{log}, line 2: damaged, left out"), *EVENTS]


def test_a_version_1_log_opens_even_with_types_that_a_later_release_added(tmp_path):
    path = tmp_path / "old.jsonl"
    path.write_text(VERSION_1 + '{"type":"applause"}\n')
    assert [type(event) for event in read_log(path)] == [Utterance, TermHeard, Answer]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a meeting log"),
        ('{"text": "hi"}', "not a meeting log"),
        (VERSION_1.replace(":1,", ":2,"), "upgrade"),
    ],
)
def test_other_files_are_refused_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "other.jsonl"
    path.write_text(content)
    with pytest.raises(UserError, match=cause):
        list(read_log(path))
