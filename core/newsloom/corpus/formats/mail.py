"""Saved mail, and web pages saved as one file, which are stored as mail is."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage

from newsloom.corpus.encodings import decode
from newsloom.corpus.formats.document import Document, headed, text_lines
from newsloom.corpus.formats.web import fragment_lines, read_html
from newsloom.corpus.report import some
from newsloom.errors import NewsloomError

_NEXT_MESSAGE = re.compile(rb"(?m)^From \S+ .*\d{4}.*\n(?=[\w-]+:)")


def read_mail(data: bytes) -> Iterator[Document]:
    """Each message of an .eml or .mbox file, under its subject and date."""
    for written in filter(bytes.strip, _NEXT_MESSAGE.split(data)):
        message = _message(written)
        text, is_html = _body(message)
        fields = {"title": "subject", "date": "date", "byline": "from"}
        try:
            record = {name: str(message.get(header, "")) for name, header in fields.items()}
            attached = [part.get_filename() or "no name" for part in message.iter_attachments()]
        except (ValueError, LookupError, AttributeError):
            raise NewsloomError("Its headers are damaged. Save the message again.") from None
        document = headed(fragment_lines(text) if is_html else text_lines(text), record)
        if attached:
            document.notes.append(f"Attachments were left out: {some(attached)}.")
        yield document


def read_web_archive(data: bytes) -> Document:
    """The page in an .mht file."""
    return read_html(_body(_message(data))[0])


def _message(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data, policy=email.policy.default)


def _body(message: EmailMessage) -> tuple[str, bool]:
    """The message's text, and whether it is HTML."""
    part = message.get_body(("plain", "html"))
    if part is None or not isinstance(data := part.get_payload(decode=True), bytes):
        return "", False
    return decode(data, part.get_content_charset()).text, part.get_content_subtype() == "html"
