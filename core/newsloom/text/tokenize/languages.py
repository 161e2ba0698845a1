"""Which language a text is in: by its script, and by the corpus where the script is not enough."""

import re
from collections import Counter
from collections.abc import Sequence

from newsloom.text.tokenize.normalise import unusual_characters
from newsloom.text.tokenize.stop_words import SPACED_STOP_WORDS

LANGUAGES = {
    "en": "English",
    "ja": "Japanese",
    "ko": "Korean",
    "zh": "Chinese",
    "nl": "Dutch",
    "fr": "French",
    "de": "German",
    "it": "Italian",
    "pt": "Portuguese",
    "es": "Spanish",
    "other": "Another language",
}
ANALYSED = ("ja", "ko", "zh")

HAN = "々〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "ぁ-ゖァ-ヺ"
HANGUL = "가-힣"

_HAN, _KANA, _HANGUL = (re.compile(f"[{script}]+") for script in (HAN, KANA, HANGUL))
_ANY_ANALYSED = re.compile(f"[{HAN}{KANA}{HANGUL}]")
_LATIN = re.compile("[A-Za-zÀ-ɏ]+")
_LETTERS = re.compile(r"[^\W\d_]+")


def analyser_for(text: str, han_language: str) -> str | None:
    """The language whose analyser must split this normalised text; None if spaces are enough."""
    if text.isascii() or not _ANY_ANALYSED.search(unusual_characters(text)):
        return None
    if language := _phonetic_language(text):
        return language
    return "zh" if _is_simplified_chinese(text) else han_language


def language_of(text: str, analyser: str | None, spaced_language: str) -> str:
    """The language that most of a text is in: one Japanese name leaves an English story English."""
    if text.isascii():
        return spaced_language
    opening = text[:300]
    if not (analyser or _LETTERS.search(unusual_characters(opening))):
        return spaced_language
    latin = _length(_LATIN, opening)
    rest = _length(_LETTERS, opening) - latin
    if analyser:
        return analyser if 4 * rest >= latin else spaced_language
    return "other" if rest > latin else spaced_language


def guess_han_language(texts: Sequence[str]) -> str:
    """The language of the corpus's texts that are written in Chinese characters alone."""
    votes: Counter[str] = Counter()
    for text in texts:
        if language := _phonetic_language(text):
            votes[language] += 1
        elif han := "".join(_HAN.findall(text)):
            japanese, chinese = _fits(han, "cp932"), _fits(han, "gb2312") or _fits(han, "big5")
            if japanese != chinese:
                votes["ja" if japanese else "zh"] += 1
    return max(("zh", "ja", "ko"), key=votes.__getitem__)


def guess_spaced_language(texts: Sequence[str]) -> str:
    """English, unless the function words of another language are clearly commoner."""
    words = Counter(" ".join(texts).lower().split())
    hits = {
        language: [words[word] for word in stop_words if word in words]
        for language, stop_words in SPACED_STOP_WORDS.items()
    }
    best = max(hits, key=lambda language: sum(hits[language]))
    clear = sum(hits[best]) > max(1.5 * sum(hits["en"]), 0.1 * words.total())
    return best if clear and len(hits[best]) >= 3 else "en"


def _phonetic_language(text: str) -> str | None:
    """Japanese or Korean, if kana or Hangul are more than a stray character among Chinese ones."""
    kana, hangul = _length(_KANA, text), _length(_HANGUL, text)
    most = max(kana, hangul)
    if 10 * most <= len(text) and 10 * most <= _length(_HAN, text):
        return None
    return "ja" if kana >= hangul else "ko"


def _is_simplified_chinese(text: str) -> bool:
    han = "".join(_HAN.findall(text))
    return _fits(han, "gb2312") and not _fits(han, "cp932") and not _fits(han, "cp949")


def _fits(han: str, national_character_set: str) -> bool:
    return b"?" not in han.encode(national_character_set, "replace")


def _length(script: re.Pattern[str], text: str) -> int:
    return len("".join(script.findall(text)))
