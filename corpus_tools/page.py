"""What an index is built from."""

from dataclasses import dataclass
from urllib.parse import quote

WIKIPEDIA = "https://en.wikipedia.org/wiki/"


def title_in_url(title: str) -> str:
    return quote(title.replace(" ", "_"), safe="_()/:,'!*")


@dataclass(frozen=True, slots=True)
class Page:
    """An article's lead, as plain text."""

    title: str
    text: str
    redirects: tuple[str, ...] = ()
    url: str = ""
    """Empty for English Wikipedia, whose addresses follow from the title."""
    popularity: float = 0.0
    """Incoming links or the like, on any scale that holds across one source. 0 is unknown."""
    entries: tuple[str, ...] = ()
    """The titles that a disambiguation page lists, in its order."""
    doc_id: str = ""
    """A test collection's own identifier. Pages that have one may share a title."""

    @property
    def link(self) -> str:
        return self.url or WIKIPEDIA + title_in_url(self.title)


@dataclass(frozen=True, slots=True)
class Redirect:
    """Another name for a page, from sources that list it apart from the page."""

    name: str
    target: str
