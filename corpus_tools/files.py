"""Opening the files that people save, within stated limits."""

import bz2
import gzip
import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BytesIO
from pathlib import Path

from corpus_tools.errors import UserError

MAX_FILE_BYTES = 32 * 2**20  # a three-hour transcript is about 0.4 MB
MAX_UNPACKED_BYTES = 128 * 2**20


@contextmanager
def reading(path: object) -> Iterator[None]:
    """Report a file that is missing, closed to us or cut short as a `UserError`."""
    try:
        yield
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise UserError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def check_size(size: int, name: object, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise UserError(f"{name} holds more than the limit of {limit >> 20} MB")


def check_unpacked_size(data: bytes, name: object) -> None:
    """Refuse a Word or Excel file, which is a zip, that would fill the memory."""
    with reading(name), zipfile.ZipFile(BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
    check_size(size, f"{name}, unpacked,", MAX_UNPACKED_BYTES)


def open_bytes(path: Path) -> BufferedIOBase:
    """Open a file for reading, unpacking `.gz` and `.bz2`."""
    match path.suffix.lower():
        case ".gz":
            return gzip.open(path)
        case ".bz2":
            return bz2.open(path)
    return path.open("rb")


def read_bytes(path: Path) -> bytes:
    with reading(path), open_bytes(path) as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    check_size(len(data), path)
    return data


def decode(data: bytes, name: object) -> str:
    """Text in the encoding that its byte-order mark gives, in UTF-8, or in Excel's Windows-1252."""
    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # it would write over the TUI
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise UserError(f"{name} is not a text file, or is damaged; save it as text in UTF-8")
    return text


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)
