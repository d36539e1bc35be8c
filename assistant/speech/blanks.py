"""Where a spoken request's term stands, whatever Whisper wrote there."""

import re
from dataclasses import dataclass

from assistant.requests import find_request
from assistant.vocabulary import blank_in

ARTICLE = re.compile(r"(?i)(?:an?|the) ")


@dataclass(frozen=True, slots=True)
class Blank:
    """A request's text, less the stops with which Whisper marks a hesitation."""

    opening: str
    heard: str
    rest: str

    def filled(self, words: str) -> str:
        return f"{self.opening} {words}{self.rest}"


def find_blank(text: str) -> Blank | None:
    """None unless a term there would make a request: "what do you see?" is not about UC."""
    asked = blank_in(text)
    if not asked or ARTICLE.fullmatch(asked["blank"] + " "):
        return None
    start, end = asked.span("blank")
    rest = re.sub(r"(?i)^[.,?](?= (?:stand|short|mean))", "", text[end:])
    blank = Blank(text[:start].rstrip(".,?… "), asked["blank"].strip(".,"), rest)
    return blank if find_request(blank.filled("ABC")) else None
