"""Large inputs, made from small real ones."""

import bz2
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import orjson

from corpus_tools.errors import UserError
from corpus_tools.files import open_bytes
from corpus_tools.page import Page
from corpus_tools.wiki import read_pages
from corpus_tools.wiki.formats import page_files

_NAME_WORD = re.compile(r"[A-Z]?[a-z]{3,}")


def pages_in(source: Path) -> Iterator[Page]:
    return (page for file in page_files(source) for page in read_pages(file) if isinstance(page, Page))


def repeat_dump(dump: Path, out: Path, wikitext_bytes: int) -> None:
    """One bzip2 stream that repeats the dump's pages under new titles until it has that much wikitext."""
    with open_bytes(dump) as stream:
        head, mark, rest = stream.read().partition(b"  <page>")
    pages = mark + rest.rpartition(b"</mediawiki>")[0]
    texts = re.findall(rb"<text[^<>]*>([^<]*)</text>", pages)
    each = sum(len(re.sub(rb"&\w+;", b"&", text)) for text in texts)
    if not each:
        raise UserError(f"{dump} has no wikitext")
    numbers = count(1)
    with bz2.open(out.with_suffix(".draft"), "wb") as packed:
        packed.write(head)
        for copy in range(-(-wikitext_bytes // each)):
            renamed = pages.replace(b"</title>", b" %d</title>" % copy)
            renamed = re.sub(rb'(<redirect title="[^"]*)', rb"\1 %d" % copy, renamed)
            packed.write(
                re.sub(rb"(</ns>\s*<id>)\d+", lambda id_: b"%b%d" % (id_[1], next(numbers)), renamed)
            )
        packed.write(b"</mediawiki>\n")
    out.with_suffix(".draft").rename(out)


def multiply_leads(leads: Path, out: Path, times: int) -> None:
    """Each copy adds its own ending to the words of a page's title, there and in its text.

    Initials stay, so names, long forms and each term's rival senses all multiply.
    """
    endings = [consonant + vowel for vowel in "aou" for consonant in "bdkmnprtvz"][: times - 1]
    with out.with_suffix(".draft").open("wb") as stream:
        for page in pages_in(leads):
            stream.write(
                orjson.dumps({"title": page.title, "text": page.text, "redirects": page.redirects}) + b"\n"
            )
            title, text = (field.replace("\0", "") for field in (page.title, page.text))
            words = _NAME_WORD.findall(title)
            for word in dict.fromkeys([*words, *map(str.lower, words)]):
                title, text = title.replace(word, f"{word}\0"), text.replace(word, f"{word}\0")
            title += "" if "\0" in title else " (\0)"
            line = orjson.dumps({"title": title, "text": text}) + b"\n"
            stream.writelines(line.replace(b"\\u0000", ending.encode()) for ending in endings)
    out.with_suffix(".draft").rename(out)
