"""Builds that go wrong half-way, through the real command."""

import resource
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arex_eval.indexing.loopback import serve
from arex_eval.indexing.mirror import Mirror, Trouble, shard_of
from arex_eval.speed.cost import tellmemore
from corpus_tools.index.build import BuildOptions, build_index
from corpus_tools.index.reader import open_index
from corpus_tools.page import Page

_SHARDS = 4
_TROUBLE: dict[str, list[Trouble]] = {
    "kill": ["stall"],
    "cut connection": ["cut", "refuse"],
    "corrupt shard": ["corrupt", "corrupt"],
    "full disk": [],
}


@dataclass(frozen=True)
class Outcome:
    message: str
    old_index_works: bool
    resumed: bool
    """The second run finished the index without downloading the first shard again."""


def try_faults(pages: Sequence[Page], work: Path) -> dict[str, Outcome]:
    """A limit on file size stands in for the full disk."""
    mirror = Mirror()
    records = [{"title": page.title, "text": page.text} for page in pages]
    mirror.publish("20260101", *(shard_of(records[at::_SHARDS]) for at in range(_SHARDS)))
    (work / "old.json.bz2").write_bytes(shard_of([{"title": "Old", "text": "The index from before."}]))
    room = sum(len(page.text) for page in pages)  # enough for a shard, but not for all
    outcomes = {}
    with serve(mirror.handle) as mirror.url:
        for fault, trouble in _TROUBLE.items():
            out = work / "faults"
            shutil.rmtree(out, ignore_errors=True)
            build_index([work / "old.json.bz2"], out)
            mirror.trouble, mirror.downloads = {_SHARDS - 1: list(trouble)}, []
            message = _failing_build(fault, mirror, out, room)
            old_index_works = [hit.page.title for hit in open_index(out).search({"before": 1}, 5)] == ["Old"]
            is_whole = build_index(["enwiki"], out, BuildOptions(mirror=mirror.url)).pages == len(pages)
            outcomes[fault] = Outcome(
                message, old_index_works, is_whole and mirror.downloads.count((0, 0)) == 1
            )
    return outcomes


def _failing_build(fault: str, mirror: Mirror, out: Path, room: int) -> str:
    def limit_room() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with subprocess.Popen(
        tellmemore("index", "build", "enwiki", "--mirror", mirror.url, "--out", out, "--workers", "2"),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=limit_room if fault == "full disk" else None,
    ) as build:
        if fault == "kill":
            while build.poll() is None and len(mirror.downloads) < _SHARDS:
                time.sleep(0.05)
            build.kill()
            return "(killed)"
        return build.communicate()[1].strip().rpartition("\n")[2]
