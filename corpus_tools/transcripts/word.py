"""The text of a Word file."""

from io import BytesIO

from corpus_tools.errors import UserError
from corpus_tools.files import check_unpacked_size


def word_text(data: bytes, name: str) -> str:
    """Paragraphs in order, those in tables too, with their line breaks and a blank line between."""
    import docx
    from docx.oxml.ns import qn

    check_unpacked_size(data, name)
    try:
        body = docx.Document(BytesIO(data)).element.body
        return "\n\n".join(paragraph.text for paragraph in body.iter(qn("w:p")))
    except Exception as error:  # python-docx passes on whatever its zip and XML libraries raise
        raise UserError(f"{name} is not a Word document that can be read ({error})") from error
