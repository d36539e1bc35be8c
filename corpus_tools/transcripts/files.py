"""Moved to `corpus_tools.files`."""

from corpus_tools.files import MAX_FILE_BYTES, check_size, check_unpacked_size, read_bytes, read_text, reading

__all__ = ["MAX_FILE_BYTES", "check_size", "check_unpacked_size", "read_bytes", "read_text", "reading"]
