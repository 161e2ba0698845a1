"""XML and SGML: feeds, Factiva's XML, Reuters' SGML, and any other list of records.

Entities are never expanded and no DTD is read, so a file cannot bring in another or swell.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lxml import etree

from newsloom.corpus import limits
from newsloom.corpus.formats.document import NAMED_PARTS, Found, Record, squeezed
from newsloom.corpus.formats.web import fragment_lines
from newsloom.errors import NewsloomError


@dataclass(frozen=True)
class Schema:
    """Where a kind of XML keeps its articles, as XPath without namespaces.

    Each column lists paths from a record. The first that holds anything is taken.
    """

    name: str
    records: str
    columns: Mapping[str, tuple[str, ...]]


_FEED_COLUMNS = {
    "title": ("title",),
    "text": ("encoded", "content[not(@url)]", "description", "summary", "group/description"),
    "date": ("pubDate", "published", "date", "issued", "updated"),
    "id": ("guid", "id"),
    "outlet": ("source/title", "source", "../title", "../channel/title"),
    "byline": ("creator", "author/name", "author"),
    "section": ("category[1]/@term", "category[1]"),
    "url": ("link[not(@rel) or @rel='alternate'][1]/@href", "link[1]"),
}
SCHEMAS = (
    Schema("a feed", "rss/channel/item|RDF/item|feed/entry", _FEED_COLUMNS),
    Schema(
        "Factiva's XML",
        ".//ppsarticle/article",
        {
            "title": ("headline",),
            "text": ("leadParagraph|tailParagraphs", "snippet"),
            "date": ("publicationDate",),
            "id": ("accessionNo",),
            "outlet": ("sourceName",),
            "byline": ("byline",),
            "section": ("sectionName",),
        },
    ),
    Schema(
        "Reuters' SGML",
        "REUTERS",
        {
            "title": ("TEXT/TITLE",),
            "text": ("TEXT/BODY", "TEXT[@TYPE='UNPROC']"),
            "date": ("DATE",),
            "id": ("@NEWID",),
            "byline": ("TEXT/AUTHOR",),
            "topics": ("TOPICS/D",),
            "places": ("PLACES/D",),
        },
    ),
)

_PARAGRAPHS = frozenset({"p", "para", "paragraph", "div", "br", "li", "h1", "h2", "h3", "h4"})
# Declarations, which are dropped, and ampersands that XML itself does not know.
_OUTSIDE_XML = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|<\?xml [^<>]*>|<!DOCTYPE[^\[<>]*(?:\[[^\]]{0,99999}\]\s*)?>"
    r"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|(&)(?!#\w+;|(?:amp|lt|gt|quot|apos);)",
    re.DOTALL,
)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
# What a feed or a wire adds to a story.
_NOT_THE_STORY = re.compile(
    r"(?im)^(?:Related: .*|The post .* appeared first on .*| *Reuters? *\Z)$\n?"
    r"|\b(?:Continue reading|Read more|Read full (?:story|article))\W{0,4}\Z"
)


def parse_xml(name: str, text: str) -> tuple[Any, list[str]]:
    """An element around the file's own, which may be many, and a note if the file is damaged."""
    limits.check(text.count("<"), limits.MAX_CELLS, "tags", name)
    text = _OUTSIDE_XML.sub(lambda found: found[1] or ("&amp;" if found[2] else ""), text)
    parser = etree.XMLParser(
        recover=True,
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(f"<file>{_CONTROLS.sub('', text)}</file>".encode(), parser)
    if root is None or not len(root):
        raise NewsloomError("It cannot be read as XML.")
    for element in root.iter(etree.Element):
        element.tag = re.split("[}:]", element.tag)[-1] or "_"
    faults = parser.error_log.filter_from_fatals()
    notes = [f"Its XML is damaged at line {e.line}. Check the article there." for e in faults]
    return root, notes[:1]


def read_known(root: Any) -> Found | None:
    """The articles, if the file is of a kind in `SCHEMAS`."""
    for schema in SCHEMAS:
        if elements := root.xpath(schema.records):
            records = [_record(element, schema) for element in elements]
            note = f"Read as {schema.name}. Its other tags were left out."
            return Found(records, [note], NAMED_PARTS)
    if root.xpath("rss/channel|feed[not(*/*)][title]"):
        raise NewsloomError("It is a feed with no items.")
    return None


def as_value(element: Any) -> Any:
    """An element as JSON would hold it: its text, or a record in which repeated tags are lists."""
    mixed = any(part and part.strip() for part in (element.text, *(c.tail for c in element)))
    if mixed or any(child.tag.lower() in _PARAGRAPHS for child in element):
        return _text(element)
    fields: dict[str, list[Any]] = {}
    for key, value in element.items():
        fields[key.rpartition("}")[2]] = [value]
    for child in element:
        # As in <field name="title">, which databases write.
        is_field = child.tag in ("field", "column") and child.get("name")
        fields.setdefault(child.get("name") if is_field else child.tag, []).append(as_value(child))
    return {key: found if len(found) > 1 else found[0] for key, found in fields.items()} or None


def _record(element: Any, schema: Schema) -> Record:
    record = {}
    for column, paths in schema.columns.items():
        found = ([_text(node) for node in element.xpath(path)] for path in paths)
        texts = next((texts for texts in found if any(texts)), [])
        record[column] = "\n".join(texts) if column == "text" else squeezed(", ".join(texts))
    if schema.columns is _FEED_COLUMNS and "</" in record["text"]:
        record["text"] = "\n".join(line.text for line in fragment_lines(record["text"]))
    record["text"] = _NOT_THE_STORY.sub("", record["text"])
    return record


def _text(node: Any) -> str:
    """An attribute's or an element's text, with its paragraphs on lines of their own."""
    if isinstance(node, str) or not len(node):
        written = str(node) if isinstance(node, str) else node.text or ""
        return unicodedata.normalize("NFC", written).replace("\xa0", " ").strip()
    pieces = []
    for event, element in etree.iterwalk(node, events=("start", "end")):
        text = element.text if event == "start" else element.tail if element is not node else ""
        pieces += ["\0" if element.tag.lower() in _PARAGRAPHS else "", text or ""]
    return "\n".join(filter(None, map(squeezed, "".join(pieces).split("\0"))))
