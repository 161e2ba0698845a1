"""Numbers the word forms of a corpus, reading each distinct chunk of text only once."""

import struct
from collections.abc import Iterator, Sequence

from newsloom.text.tokenize import spaced
from newsloom.text.tokenize.analysers import Analysers, Batch, Morpheme
from newsloom.text.tokenize.forms import WORD_CLASSES, Form, Kind
from newsloom.text.tokenize.languages import ANALYSED
from newsloom.text.tokenize.stop_words import ANALYSED_STOP_WORDS

_MOST_CACHED = 500_000
_pack = struct.Struct("i").pack


class Lexicon(dict[Batch, bytes]):
    """Maps a chunk of text or a morpheme to the numbers of its forms, packed as int32.

    Reading a text is then one dictionary look-up for each chunk and one join, all of it in C.
    The forms lie in three parallel lists, which take far less memory than an object for each.
    """

    def __init__(self, language: str, spaced_language: str, word_classes: str, stem: bool) -> None:
        self.lemmas: list[str] = []
        self.spellings: list[str] = []
        self.kinds: list[Kind] = []
        self._analysers = Analysers()
        self._classes = WORD_CLASSES[word_classes]
        self._stop_list = word_classes != "all"
        self._spaced = spaced.SpacedWords(spaced_language, stem=stem, stop_list=self._stop_list)
        # Spaced words have no tagger. Inside Japanese, Korean or Chinese they are names.
        self._drop_spaced = language in ANALYSED and "noun" not in self._classes

    def read(self, text: str, analyser: str | None) -> bytes:
        """The forms of a normalised text."""
        if len(self) > _MOST_CACHED:
            self.clear()
        pieces: Sequence[Batch] = (
            self._analysers.split(text, analyser) if analyser else spaced.chunks(text)
        )
        return b"".join(map(self.__getitem__, pieces))

    def locate(self, text: str, analyser: str | None) -> Iterator[tuple[int, int]]:
        """The start and end of each form that `read` gives."""
        position = 0
        for piece in self._analysers.split(text, analyser) if analyser else [text]:
            if isinstance(piece, str):
                for match in spaced.WORD.finditer(piece):
                    yield position + match.start(), position + match.end()
                position += len(piece)
            else:
                yield position, position + len(piece.surface)
                position += len(piece.surface)

    def add(self, form: Form) -> int:
        lemma, spelling, kind = form
        self.lemmas.append(lemma)
        self.spellings.append(spelling)
        self.kinds.append(kind)
        return len(self.kinds) - 1

    def __missing__(self, piece: Batch) -> bytes:
        if not isinstance(piece, str):
            packed = _pack(self.add(self._morpheme_form(piece)))
        elif piece.isalpha():
            packed = self._add_word(piece)
        elif (word := piece.rstrip(".,")).isalpha():  # The commonest case needs no pattern.
            packed = self[word]
        else:
            words = spaced.WORD.findall(piece)
            packed = b"".join([self.get(own) or self._add_word(own) for own in words])
        self[piece] = packed
        return packed

    def _add_word(self, word: str) -> bytes:
        if word.isascii() and word.istitle() and word.isalpha():
            return self[word.lower()]
        form = self._spaced.form(word)
        if self._drop_spaced and form.kind is Kind.WORD:
            form = form._replace(kind=Kind.WORD_CLASS)
        packed = self[word] = _pack(self.add(form))
        return packed

    def _morpheme_form(self, morpheme: Morpheme) -> Form:
        if morpheme.word_class == "number":
            # Marked, because the Korean numeral 조 is also a noun.
            return Form("#" + morpheme.lemma, morpheme.spelling, Kind.NUMBER)
        if morpheme.word_class not in self._classes:
            kind = Kind.WORD_CLASS
        elif self._stop_list and morpheme.lemma in ANALYSED_STOP_WORDS:
            kind = Kind.STOP_WORD
        else:
            kind = Kind.WORD
        return Form(morpheme.lemma, morpheme.spelling, kind)
