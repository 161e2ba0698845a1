"""One spelling for each character, and the way back to the original text."""

import re
import unicodedata

_INVISIBLE = re.compile("[\xad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
# NFKC would glue the trade mark signs to their word as letters.
_BLANK = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ud800-\udfff™℠]")
_TYPOGRAPHY = re.compile("[\t\n\r‘’“”–—]*")
_PLAIN = bytes(range(0x20, 0x7F))


def unusual_characters(text: str) -> str:
    """All but the printable ASCII. A long English text is searched far faster through these."""
    return (
        text.encode(errors="surrogatepass").translate(None, _PLAIN).decode(errors="surrogatepass")
    )


def normalise(text: str) -> str:
    """Return the text in NFKC, without the invisible characters that break words apart."""
    if text.isascii():
        return text
    unusual = unusual_characters(text)
    if _INVISIBLE.search(unusual) or _BLANK.search(unusual):
        text = _BLANK.sub(" ", _INVISIBLE.sub("", text))
    text = text.replace("’", "'").replace("−", "-")
    # Curly quotes and dashes are all that most English texts have, and NFKC leaves those alone.
    return text if _TYPOGRAPHY.fullmatch(unusual) else unicodedata.normalize("NFKC", text)


def original_ranges(text: str) -> list[tuple[int, int]]:
    """For each character of `normalise(text)`, the range of `text` that it came from."""
    ranges: list[tuple[int, int]] = []
    start = 0
    for end in range(1, len(text) + 1):
        cluster = text[start:end]
        if end == len(text) or not _joins(cluster, text[end]):
            ranges += [(start, end)] * len(normalise(cluster))
            start = end
    return ranges


def _joins(cluster: str, character: str) -> bool:
    if character.isascii():
        return False
    alone = normalise(character)
    if not alone or unicodedata.combining(unicodedata.normalize("NFD", alone)[0]):
        return True
    return normalise(cluster + character) != normalise(cluster) + alone
