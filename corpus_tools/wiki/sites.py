"""Addresses of pages, and how we introduce ourselves to Wikimedia's servers."""

import os
import re
from importlib.metadata import version

from corpus_tools.page import WIKIPEDIA, title_in_url

_DATABASE = re.compile(r"([a-z]{2,3}(?:_[a-z_]+)?|simple)wiki")


def wikipedia_address(database: str) -> str | None:
    """What the addresses of a Wikipedia such as enwiki start with. None for any other name."""
    language = _DATABASE.fullmatch(database)
    return f"https://{language[1].replace('_', '-')}.wikipedia.org/wiki/" if language else None


def page_url(address: str, title: str) -> str:
    """`Page.url` for a title on the wiki whose pages start with `address`."""
    return "" if is_english_wikipedia(address) else address + title_in_url(title)


def is_english_wikipedia(url: str) -> bool:
    return url.replace("http:", "https:", 1).startswith(WIKIPEDIA.removesuffix("/"))


def contact() -> str:
    """The e-mail address or web page that the user chose to give Wikimedia, for a higher rate limit."""
    return " ".join(os.environ.get("TELLMEMORE_CONTACT", "").encode("ascii", "ignore").decode().split())


def user_agent() -> str:
    return f"tellmemore/{version('tellmemore')} ({contact() or 'a meeting assistant run by its user'})"
