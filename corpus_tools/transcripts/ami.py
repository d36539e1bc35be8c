"""The AMI corpus's manual annotations, as the zip or its unpacked folder."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from corpus_tools.errors import UserError
from corpus_tools.files import MAX_FILE_BYTES, check_size, reading
from corpus_tools.terms import tidy
from corpus_tools.transcripts.choice import choose_meeting
from corpus_tools.transcripts.turns import Turn

_NITE = "{http://nite.sourceforge.net/}"
_WORD_ID = re.compile(r"id\(([^()]+)\)")


def read_ami(path: Path, meeting: str | None) -> list[Turn]:
    """One meeting's segments, from all speakers, in time order."""
    with reading(path), ExitStack() as stack:
        if path.is_dir():
            files = [*path.glob("*/*.xml"), *path.glob("*/words/*.xml"), *path.glob("*/segments/*.xml")]
            places = {file.name: file.relative_to(path).as_posix() for file in files}
            root: Path | zipfile.Path = path
        else:
            archive = stack.enter_context(zipfile.ZipFile(path))
            places = {PurePosixPath(place).name: place for place in archive.namelist()}
            root = zipfile.Path(archive)

        def parse(name: str) -> ElementTree.Element:
            if name not in places:
                raise UserError(f"{path} lacks {name}")
            with (root / places[name]).open("rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
            check_size(len(data), f"{name} in {path}")
            return ElementTree.fromstring(data)

        channels = sorted(
            name.split(".")[:2] for name in places if re.fullmatch(r"\w+\.\w+\.words\.xml", name)
        )
        if not channels:
            raise UserError(f"{path} is not a transcript file, nor AMI's annotations (words/ and segments/)")
        chosen = choose_meeting(meeting, sorted({name for name, _ in channels}), path)
        try:
            turns = [turn for name, who in channels if name == chosen for turn in _segments(parse, name, who)]
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise UserError(f"{path}: the XML of {chosen} is damaged ({error})") from error
    return sorted(turns, key=lambda turn: turn.start or 0.0)


def _segments(parse: Callable[[str], ElementTree.Element], meeting: str, speaker: str) -> Iterator[Turn]:
    words = list(parse(f"{meeting}.{speaker}.words.xml"))
    position = {word.get(f"{_NITE}id"): at for at, word in enumerate(words)}
    for segment in parse(f"{meeting}.{speaker}.segments.xml"):
        spans = [_WORD_ID.findall(child.attrib["href"]) for child in segment]
        spoken = [word for ids in spans if ids for word in words[position[ids[0]] : position[ids[-1]] + 1]]
        text = "".join(
            word.text if word.get("punc") else f" {word.text}"
            for word in spoken
            if word.tag == "w" and word.text
        )
        start, end = (float(segment.attrib[f"transcriber_{edge}"]) for edge in ("start", "end"))
        yield Turn(tidy(text), speaker, start, end)
