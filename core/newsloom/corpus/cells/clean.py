"""Markup and debris inside cells.

News is full of angle brackets that are not HTML: tickers (<BAC>, and <A>, <B> and <BR> too),
addresses and comparisons. So a tag goes only if HTML has its name and it is used as HTML.
"""

import ast
import html
import re
from html.entities import html5

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

BLOCK_TAGS = frozenset(
    """article aside blockquote body br center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5
    h6 head header hr html li main nav ol p pre section table tbody td tfoot th thead title tr
    ul""".split()  # noqa: SIM905
)
_INLINE_TAGS = frozenset(
    """a abbr audio b big button caption cite code del em embed font form i iframe img input ins
    label link mark meta nobr noscript o:p picture q rp rt ruby s small source span strike strong
    sub sup time tt u video wbr""".split()  # noqa: SIM905
)
_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9:]{0,9})(\s[^<>]*|/)?>")
_ATTRIBUTE = re.compile(r"""\s[\w:-]+=["'\\#/\w]""")
_INVISIBLE = re.compile(
    r"<(script|style)\b[^<>]*>(?:(?!<\1\b).)*?</\1>|<!--(?:(?!<!--).)*?-->"
    r"|<!doctype [^<>]*>|<\?xml [^<>]*>",
    re.DOTALL | re.IGNORECASE,
)
_CDATA = re.compile(r"<!\[CDATA\[(.*)\]\]>", re.DOTALL)
_ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
# Some feeds turn an entity's "&" into a space: "Iraq #39;s". "Ranked #39; then" is no entity.
_MAIMED_ENTITY = r" (#3[469];\w|quot;)"
CONTROLS = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
COLOUR_CODE = r"\x1b\[[0-9;]*m"
# How news APIs mark a text that they have cut short.
_CUT_SHORT = r" ?\[\+?\d+ (?:chars|characters|symbols)\]$"
# Bytes as Python prints them, which scrapers save by mistake.
_PRINTED_BYTES = re.compile(r"""b(['"])((?:(?!\1)[ -\[\]-~]|\\[\\'"nrt]|\\x[0-9a-f]{2})*)\1""")
# The card that pops up over a person's name, which scrapers run into the sentence. It has the name
# again, then other headlines with no space before them, and a link: "Obama Barack ObamaWhy… MORE".
_NAME_CARD = re.compile(
    r"\b([A-Z][\w'’-]+) ?(?:\(?[A-Z][\w.'’-]*\)? |de |van |von ){1,5}\1(?: Jr\.| I+)?"
    r"(?:['\"‘“#$]?(?=[A-Z\d])(?:(?!MORE).){10,900}(?<!READ) )?MORE\b"
)
_CARD_END = "MORE"
_BULLETS = "・•"
_TAG_START = rf"<[/!?]|<(?i:script|style|{'|'.join(sorted(BLOCK_TAGS | _INLINE_TAGS))})[\s/>]"
_SUSPECT = (
    f"{_TAG_START}|&[#A-Za-z0-9]+;|{_MAIMED_ENTITY}|{CONTROLS}|^[{_BULLETS}]|{_CUT_SHORT}|^b['\"]"
    f"|[^A-Z] ?{_CARD_END}"
)
_PLACEHOLDER = (
    r"[-‐–—―−－ー*＊.…?？/・　\s]*|(?i:n/?a|nan|null|<na>|#n/a|#(?:value|ref)!|#name\?|\\N)"
)
# Markdown's, which comes along when a table is copied from a chat or a web page.
_CODE_FENCE = r"`{3,}[A-Za-z]{0,12}"
_NO_TEXT = rf"{_PLACEHOLDER}|{_CODE_FENCE}|(?i:none|\[(?:removed|deleted)\])"


def is_placeholder(cell: str) -> bool:
    """Whether a cell is empty, or holds only a mark that stands for nothing."""
    return re.fullmatch(_PLACEHOLDER, cell) is not None


def clean_text(text: str) -> str:
    """`text` without HTML tags, entities, control characters, pop-up cards or a list's bullet."""
    if wrapped := _CDATA.fullmatch(text):
        text = wrapped[1]
    if _PRINTED_BYTES.fullmatch(text):
        text = ast.literal_eval(text).decode(errors="replace")
    text = re.sub(_MAIMED_ENTITY, r"&\1", re.sub(_CUT_SHORT, "", text))
    if _CARD_END in text:
        lines = text.split("\n")
        text = "\n".join(_NAME_CARD.sub(r"\1", own) if _CARD_END in own else own for own in lines)
    # Feeds escape their markup, and scrapers escape it again.
    for _ in range(3):
        before = text
        text = _ENTITY.sub(_character, _without_tags(text))
        if text == before:
            break
    return re.sub(CONTROLS, " ", re.sub(COLOUR_CODE, "", text)).strip().lstrip(_BULLETS).lstrip()


def clean_column(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The cleaned cells, missing where no text is left, and the originals of those that changed."""
    if _matching(cells, "\r").any():
        cells = cells.str.replace(r"\r\n?", "\n", regex=True)
    suspects = cells[_matching(cells, _SUSPECT)]
    mended = pd.Series([clean_text(cell) for cell in suspects.tolist()], suspects.index, "str")
    changed = mended[mended != suspects]
    originals = suspects.loc[changed.index].reindex(cells.index)
    if len(changed):
        cells = changed.reindex(cells.index).fillna(cells)
    empty = _matching(cells, f"^(?:{_NO_TEXT})$")
    return (cells.mask(empty) if empty.any() else cells), originals


def tidy_lines(text: str) -> str:
    """`text` with single spaces, and no blank lines."""
    return "\n".join(" ".join(words) for line in text.split("\n") if (words := line.split()))


def _matching(cells: pd.Series, pattern: str) -> np.ndarray:
    """Search with Arrow's engine. pandas hands these patterns to Python's, which is far slower."""
    return np.asarray(pc.match_substring_regex(pa.array(cells), pattern), dtype=bool)


def _character(entity: re.Match[str]) -> str:
    known = entity[1].startswith("#") or entity[1] in html5
    return html.unescape(entity[0]).replace("\xa0", " ") if known else entity[0]


def _without_tags(text: str) -> str:
    if "<" not in text:
        return text
    visible = _INVISIBLE.sub(" ", text)
    tags = _TAG.findall(visible)
    closed = {name for slash, name, _ in tags if slash}
    opened = {name for slash, name, _ in tags if not slash}
    # "<B>…</b>" is a pair, but in "<b>Barnes <B></b>" the capital is a ticker.
    closed |= {name.swapcase() for name in closed - opened}

    def replacement(tag: re.Match[str]) -> str:
        slash, name, rest = tag[1], tag[2], (tag[3] or "").strip()
        is_block = name.lower() in BLOCK_TAGS
        if not is_block and name.lower() not in _INLINE_TAGS:
            return tag[0]
        if rest:
            is_html = rest == "/" or _ATTRIBUTE.search(tag[3]) is not None
        else:
            # A ticker is in capitals, and follows its company after a space or a bracket.
            like_ticker = name.isupper() and visible[tag.start() - 1 : tag.start()] in "( \n"
            is_html = bool(slash) or name in closed or (is_block and not like_ticker)
        if not is_html:
            return tag[0]
        return "\n" if is_block else ""

    stripped = _TAG.sub(replacement, visible)
    return text if stripped == text else tidy_lines(stripped)
