"""Wikitext to a lead in plain text, and to a disambiguation page's entries."""

import re
from collections.abc import Iterator
from operator import itemgetter

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from corpus_tools.wiki.leads import MAX_LEAD_CHARS, tidy_lead
from corpus_tools.wiki.templates import wording

MEDIA_NAMESPACES = frozenset({"file", "image", "category", "media"})
"""Links to these show nothing in the sentence. A wiki in another language has its own names too."""

_SECTIONS_TRIED = 3
_HEADING = re.compile(r"\n=[^\n]*=[ \t]*(?=\n|\Z|<!--)")
_NOTES = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*(?:(?<=/)>|>.*?(?:</ref\s*>|\Z))", re.DOTALL | re.IGNORECASE
)
_BRACES = re.compile(r"\{\{|\}\}")
_TEMPLATE_NAME = re.compile(r"[^|{}]{0,40}")
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]{}<>|:\n]+\|)?([^\[\]{}<>|:=\n]+)\]\]")
_UNCLOSED_TAG = re.compile(r"<(?![^<>]*>)")  # the parser would read to the end for each one
_STYLE = re.compile(r"'{5}|'''(?!')|''(?!')|__[A-Z]+__")
_ITALIC_POSSESSIVE = re.compile(r"(?<!\S)''([^'\n]{1,100})'''(?=s\b)")
_HATNOTE = re.compile(r"^:+ ?''.*", re.MULTILINE)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_UNSPOKEN_TAGS = frozenset(
    {"table", "gallery", "imagemap", "timeline", "references", "score", "graph", "mapframe", "includeonly"}
    | {"style", "script", "templatestyles", "syntaxhighlight", "source", "inputbox", "categorytree"}
)
_DISAMBIGUATION = re.compile(
    r"\{\{ ?(?:(?:[\w-]+ ){0,3}disambiguation(?: cleanup)?|disambig|disamb|dab|hndis|geodis|mathdab) ?[|}]",
    re.IGNORECASE,
)
_FOOT_CHARS = 3000
_SEE_ALSO = re.compile(r"\n=+ ?(?:see also|related pages)", re.IGNORECASE)
_FIRST_LINK_OF_ITEM = re.compile(r"^[*#][^\[\n]*\[\[([^\[\]|#\n]+)", re.MULTILINE)


def lead(wikitext: str, media: frozenset[str] = MEDIA_NAMESPACES) -> str:
    """The text before the first heading or, where a page starts with one, the first section that has text."""
    wikitext, start = "\n" + wikitext, 0
    for _ in range(_SECTIONS_TRIED):
        heading = _HEADING.search(wikitext, start)
        text = _plain(wikitext[start : heading.start() if heading else None], media)
        if text or not heading:
            return text
        start = heading.end()
    return ""


def entries(title: str, wikitext: str) -> tuple[str, ...]:
    """The titles that a disambiguation page lists. An article has none."""
    ends = wikitext[:200] + wikitext[-_FOOT_CHARS:]
    if not (title.endswith("(disambiguation)") or "__DISAMBIG__" in ends or _DISAMBIGUATION.search(ends)):
        return ()
    listed = _SEE_ALSO.split(_NOTES.sub("", wikitext), maxsplit=1)[0]
    return tuple(dict.fromkeys(filter(None, map(link_title, _FIRST_LINK_OF_ITEM.findall(listed)))))


def link_title(target: str) -> str:
    """The title that `[[target]]` leads to."""
    title = " ".join(target.replace("_", " ").split())
    return title[:1].upper() + title[1:]


def _plain(section: str, media: frozenset[str]) -> str:
    # Footnotes and infoboxes are most of a lead's markup, and parsing them only to drop them is slow.
    prose = "".join(_outside_boxes(_NOTES.sub("", section)))[: 4 * MAX_LEAD_CHARS]
    # Nearly all links are plain, and the parser spends most of its time on building nodes for them.
    prose = _PLAIN_LINK.sub(itemgetter(1), _HATNOTE.sub("", prose))
    code = mwparserfromhell.parse(_UNCLOSED_TAG.sub("&lt;", prose), skip_style_tags=True)
    return tidy_lead(_STYLE.sub("", _ITALIC_POSSESSIVE.sub(r"\1'", _words(code, media))))


def _outside_boxes(text: str) -> Iterator[str]:
    """The text around the outermost templates that stand for no words."""
    depth = kept = opened = 0
    for brace in _BRACES.finditer(text):
        if brace[0] == "{{":
            opened = opened if depth else brace.start()
            depth += 1
        elif depth:
            depth -= 1
            name = None if depth else _TEMPLATE_NAME.match(text, opened + 2)
            if name and not wording(name[0]):
                yield text[kept:opened]
                kept = brace.end()
    yield text[kept : opened if depth else None]


def _words(code: Wikicode, media: frozenset[str]) -> str:
    return "".join([_node_words(node, media) for node in code.nodes])


def _node_words(node: Node, media: frozenset[str]) -> str:
    match node:
        case Text():
            return str(node.value)
        case Wikilink():
            target = str(node.title).strip()
            prefix, colon, _ = target.partition(":")
            if colon and (prefix.lower() in media or (not node.text and _LANGUAGE_CODE.fullmatch(prefix))):
                return ""
            return _words(node.text or node.title, media).lstrip(":")
        case Template() if word := wording(str(node.name)):
            unnamed = (part.value for part in node.params if str(part.name).strip().isdecimal())
            return word([_words(value, media).strip() for value in unnamed])
        case Tag():
            name = str(node.tag).lower()
            if name in _UNSPOKEN_TAGS or (name == "math" and "\\" in node):
                return ""
            return " " if node.self_closing else _words(node.contents, media)
        case HTMLEntity():
            character = str(node.normalize())
            return "" if "\ud800" <= character <= "\udfff" else character
        case ExternalLink():
            return _words(node.title, media) if node.title else "" if node.brackets else str(node.url)
    return ""
