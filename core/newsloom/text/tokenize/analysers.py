"""Japanese, Korean and Chinese morphological analysers behind one interface.

Each is loaded when it is first needed. An analyser keeps only the morphemes in its own script, and
hands back whatever lies between them as plain strings. So "S&P" is the same word in any language.
"""

import re
import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from newsloom.text.tokenize.languages import HAN, HANGUL, KANA


class Morpheme(NamedTuple):
    surface: str
    lemma: str
    spelling: str
    word_class: str


Piece = Morpheme | str

WINDOW = re.compile(r".{1,4000}\Z|.{1,4000}[。!?\n]|.{1,4000}[、,\s]|.{1,4000}", re.DOTALL)
_JAPANESE, _KOREAN, _CHINESE = (re.compile(f"[{HAN}{own}]") for own in (KANA, HANGUL, ""))


class Analysers:
    """Splits texts into pieces that add up to the text. One instance serves one thread."""

    def __init__(self) -> None:
        self._loaded: dict[str, Callable[[str], list[Piece]]] = {"ko": _korean, "zh": _chinese}

    def split(self, text: str, language: str) -> list[Piece]:
        if language not in self._loaded:
            self._loaded[language] = _Japanese()
        pieces: list[Piece] = []
        between: list[str] = []
        for window in WINDOW.findall(text):  # Sudachi refuses more than 49,149 bytes.
            for piece in self._loaded[language](window):
                if isinstance(piece, str):
                    between.append(piece)
                    continue
                if between:
                    pieces.append("".join(between))
                    between.clear()
                pieces.append(piece)
        return [*pieces, "".join(between)]


@cache
def sudachi_dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary()


class _Japanese:
    def __init__(self) -> None:
        fields = {"pos", "normalized_form", "dictionary_form"}
        self._sudachi = sudachi_dictionary().tokenizer("C", fields=fields)
        self._known: dict[tuple[str, int], Piece] = {}

    def __call__(self, text: str) -> list[Piece]:
        known = self._known
        return [
            known.get((found.surface(), found.word_id())) or self._learn(found)
            for found in self._sudachi.tokenize(text)
        ]

    def _learn(self, found: Any) -> Piece:
        surface = found.surface()
        piece: Piece = surface
        if _JAPANESE.search(surface):
            lemma, spelling = found.normalized_form().lower(), found.dictionary_form()
            word_class = _japanese_class(found.part_of_speech(), lemma)
            if word_class == "negation" and lemma not in "不非未無":
                lemma = spelling = "ない"
            piece = Morpheme(surface, lemma, spelling, word_class)
        self._known[surface, found.word_id()] = piece
        return piece


def _japanese_class(tags: tuple[str, ...], lemma: str) -> str:
    major, minor, use = tags[:3]
    if lemma in ("ない", "無い", "不", "非", "未", "無") or (major, lemma) == ("助動詞", "ず"):
        return "negation"
    if minor == "数詞":
        return "number"
    if minor == "助動詞語幹":
        return "function"
    if major in ("形容詞", "形状詞") or use == "形状詞可能":
        return "adjective"
    if use in ("サ変可能", "サ変形状詞可能"):
        return "sahen"
    if major == "接尾辞" and lemma in "高安増減":  # Direction words, as in 原油高.
        return "noun"
    return {"名詞": "noun", "記号": "noun", "動詞": "verb", "副詞": "adverb"}.get(major, "function")


_MECAB_LOCK = threading.Lock()
_KOREAN_NEGATIONS = frozenset({"안", "못", "않다", "없다", "아니다", "못하다", "말다"})
_KOREAN_CLASSES = {
    "NNG": "noun",
    "NNP": "noun",
    "SH": "noun",
    "UNKNOWN": "noun",
    "NR": "number",
    "VV": "verb",
    "VA": "adjective",
    "XR": "adjective",
    "MAG": "adverb",
}
# Currencies, commodities and shares. In a terse sentence MeCab takes them for counters, numerals,
# determiners or conjunctions, all of which are left out.
_KOREAN_NOUNS = frozenset(
    "달러 원 엔 유로 위안 파운드 루블 루피 프랑 페소 배럴 금 은 동 철 주".split()  # noqa: SIM905
)
_MISTAKEN_TAGS = frozenset({"NNBC", "NNB", "NR", "MM", "MAJ", "MAG", "IC"})


@cache
def _mecab() -> Any:
    from mecab_ko import Tagger

    return Tagger()


def mecab_morphemes(text: str) -> Iterator[tuple[int, str, str]]:
    """Where each morpheme of a Korean text starts, its surface, and its features."""
    with _MECAB_LOCK:
        lines = str(_mecab().parse(text)).split("\n")
    position = 0
    for line in lines:
        surface, _, features = line.rpartition("\t")
        if surface.strip():
            start = text.index(surface, position)
            position = start + len(surface)
            yield start, surface, features


def _korean_morphemes(text: str) -> Iterator[tuple[int, str, str, str]]:
    """Start, surface, tag and lemma. A fused morpheme (올랐, VV+EP) goes by its first part."""
    for start, surface, features in mecab_morphemes(text):
        if _KOREAN.search(surface):
            tag, lemma = features.partition(",")[0].partition("+")[0], surface
            if ",Inflect," in features:
                lemma = features.rpartition(",")[2].partition("/")[0]
            yield start, surface, tag, lemma + "다" if tag[0] == "V" else lemma


def _is_korean_noun(surface: str, tag: str, after_number: bool) -> bool:
    """Whether a morpheme is one of `_KOREAN_NOUNS`, though its tag says otherwise."""
    if after_number and surface in ("엔", "주", "동"):
        return surface == "엔"  # 100엔 is yen, but 3주 is three weeks and 101동 a building.
    return surface in _KOREAN_NOUNS and tag in _MISTAKEN_TAGS


def _korean(text: str) -> list[Piece]:
    pieces: list[Piece] = []
    position, previous_tag = 0, ""
    for start, surface, tag, lemma in _korean_morphemes(text):
        previous = pieces[-1] if pieces and start == position else None
        if start > position:
            pieces.append(text[position:start])
        position = start + len(surface)
        word_class = _KOREAN_CLASSES.get(tag, "function")
        if _is_korean_noun(surface, tag, after_number=text[start - 1 : start].isdigit()):
            word_class, lemma = "noun", surface
        if lemma in _KOREAN_NEGATIONS and tag[0] in "VM":
            word_class = "negation"
        if isinstance(previous, Morpheme):
            if previous_tag == "XPN":  # 불 + 확실 is "uncertain", not "certain".
                pieces.pop()
                surface, lemma = previous.surface + surface, previous.lemma + lemma
            elif previous.word_class == "noun" and tag in ("XSV", "XSA"):
                pieces[-1] = previous._replace(word_class="sahen" if tag == "XSV" else "adjective")
        pieces.append(Morpheme(surface, lemma, lemma, word_class))
        previous_tag = tag
    return [*pieces, text[position:]]


_CHINESE_NEGATIONS = frozenset({"不", "没", "沒", "没有", "沒有", "未", "无", "無", "非", "别"})
_CHINESE_NUMBER = re.compile("[0-9〇零一二两兩三四五六七八九十百千万萬亿億第]+[个個]?")
# By the tag's first letter. Any other tag, the unknown words' among them, counts as a noun.
_CHINESE_CLASSES = {"v": "verb", "a": "adjective", "b": "adjective", "d": "adverb"} | dict.fromkeys(
    "cehkopqruy", "function"
)


def _chinese(text: str) -> list[Piece]:
    import rjieba

    return [
        Morpheme(word, word.lower(), word.lower(), _chinese_class(word, tag))
        if _CHINESE.search(word)
        else word
        for word, tag in rjieba.tag(text)
    ]


def _chinese_class(word: str, tag: str) -> str:
    if word in _CHINESE_NEGATIONS:
        return "negation"
    if _CHINESE_NUMBER.fullmatch(word):
        return "number"
    if tag == "eng":
        return "noun"
    return "sahen" if tag == "vn" else _CHINESE_CLASSES.get(tag[:1], "noun")
