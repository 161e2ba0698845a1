"""Words of the languages that put spaces between them."""

import re
import string
import unicodedata

import Stemmer

from newsloom.text.tokenize.forms import Form, Kind
from newsloom.text.tokenize.stop_words import SPACED_STOP_WORDS

# Python's \w leaves out combining marks, which are the vowels of Hindi and its neighbours.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
_RUN = rf"[^\W_]+(?:[{_MARKS}]+[^\W_]*)*"
WORD = re.compile(
    rf"""
      [A-Za-z]+[nN]'[tT]\b                      # don't
    | [A-Za-z](?:\.[A-Za-z])+\b(?!\.\w)         # U.S.
    | [A-Za-z]{{1,3}}&[A-Za-z]{{1,2}}\b         # S&P
    | \$[A-Z]{{1,5}}\b                          # $ON
    | (?:(?<![\w+-])[+-])?\d+(?:[.,]\d+)*(?:{_RUN})?   # -1,200.5bn
    | {_RUN}(?:_{_RUN})*
    | [↑↓▲▼△▽\U0001f300-\U0001faff]
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(
    r"[+-]?\d+(?:[.,]\d+)*(?:st|nd|rd|th|s|k|m|b|mn|bn|mln|cr|pc|pct|bps|x|am|pm)?"
)
_NEVER_IN_A_WORD = "".join(set(string.punctuation) - set("'.,&$+-_")) + "\0"
EDGES = ".,'-“”‘—"  # Where these stand around a run of letters, that run is the word.
_BLANK_OUT = bytes.maketrans(_NEVER_IN_A_WORD.encode(), b" " * len(_NEVER_IN_A_WORD))
_LONGEST_WORD = 60

# Names that would be stop words in lower case.
_CAPITALS = {"US": "u.s.", "U.S": "u.s.", "u.s": "u.s.", "IT": "IT"}

# English words that Snowball merges with a word of another meaning (position, import, busy ...).
_OWN_TERM = """
    business securities marketing important positive united futures goods earnings
    politics political authority animal experiment physics executive officer official
    customer engineer engineering responsible responsibility productivity accounting critical
    liberal conservative federal capitalism socialism generic generation community commission
    committee consumer department equity majority mining housing shipping operator personality
    provision transition utility
"""
_IRREGULAR = """
    rise:rose,risen fall:fell,fallen grow:grew,grown sink:sank,sunk shrink:shrank,shrunk slide:slid
    buy:bought sell:sold pay:paid lose:lost hold:held make:made take:took,taken give:gave,given
    go:goes,went,gone come:came see:saw,seen tell:told think:thought know:knew,known find:found
    keep:kept lend:lent spend:spent send:sent bring:brought begin:began,begun break:broke,broken
    build:built choose:chose,chosen drive:drove,driven run:ran seek:sought speak:spoke,spoken
    strike:struck write:wrote,written withdraw:withdrew,withdrawn freeze:froze,frozen feel:felt
    become:became mean:meant man:men woman:women child:children index:indices crisis:crises
    gas:gases bus:buses
"""
_BASE_FORM = {
    form: base
    for base, forms in (entry.split(":") for entry in _IRREGULAR.split())
    for form in forms.split(",")
}
_ENGLISH_TERM = {
    form: word
    for word in _OWN_TERM.split()
    for form in (word, word + "s", word + "es", word.removesuffix("y") + "ies")
}


def chunked(text: str) -> bytes:
    """UTF-8 with spaces where no word can go on, so that `WORD` need only read distinct chunks."""
    return text.encode().translate(_BLANK_OUT)


class SpacedWords:
    """Tells the form of a match of `WORD`. One instance serves one thread."""

    def __init__(self, language: str, *, stem: bool, stop_list: bool) -> None:
        self._stop_words = SPACED_STOP_WORDS.get(language, frozenset())
        self._stop_kind = Kind.STOP_WORD if stop_list else Kind.WORD
        self._english = language == "en"
        self._stemmer = Stemmer.Stemmer(language, 0) if stem and language != "other" else None

    def form(self, word: str) -> Form:
        if self._english and word in _CAPITALS:
            return Form(_CAPITALS[word], _CAPITALS[word], Kind.WORD)
        spelling = word.lower()
        if len(word) > _LONGEST_WORD:
            return Form(spelling, spelling, Kind.SYMBOL)
        if not spelling.isalpha():
            if _NUMBER.fullmatch(spelling):
                return Form(spelling, spelling, Kind.NUMBER)
            if len(word) == 1:
                return Form(word, word, Kind.WORD if word in "↑↓" else Kind.SYMBOL)
            if word[0] == "$":
                ticker = self.form(spelling[1:])
                return ticker if ticker.kind is Kind.WORD else Form(spelling, spelling, Kind.WORD)
            if spelling.endswith("n't"):
                spelling = "not"
            elif word[0].isalpha():
                spelling = spelling.replace(".", "")
        elif spelling == "cannot":
            spelling = "not"
        if spelling in self._stop_words or (len(spelling) == 1 and spelling < "\u0530"):
            return Form(spelling, spelling, self._stop_kind)
        return Form(self._stem(spelling), spelling, Kind.WORD)

    def _stem(self, spelling: str) -> str:
        word = spelling if spelling.isascii() else spelling.casefold()
        if self._stemmer is None:
            return word
        if self._english:
            if word in _ENGLISH_TERM:
                return _ENGLISH_TERM[word]
            word = _BASE_FORM.get(word, word)
        stem: str = self._stemmer.stemWord(word)
        # "willing" must not become the stop word "will".
        if stem == word or stem in self._stop_words or len(stem) < 2 or not stem[0].isalpha():
            return word
        return stem
