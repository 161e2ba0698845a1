"""Numbers the word forms of a corpus, looking at each distinct word only once."""

import numpy as np
from numpy.typing import NDArray

from newsloom.text.tokenize import spaced
from newsloom.text.tokenize.analysers import Morpheme
from newsloom.text.tokenize.forms import WORD_CLASSES, Form, Kind
from newsloom.text.tokenize.languages import ANALYSED
from newsloom.text.tokenize.splitting import as_morpheme
from newsloom.text.tokenize.stop_words import ANALYSED_STOP_WORDS


class Lexicon(dict[str, int]):
    """Maps a word of a `Split` to the number of its form.

    The forms lie in three parallel lists, which take far less memory than an object for each.
    """

    def __init__(self, language: str, spaced_language: str, word_classes: str, stem: bool) -> None:
        self.lemmas: list[str] = []
        self.spellings: list[str] = []
        self.kinds: list[Kind] = []
        self._classes = WORD_CLASSES[word_classes]
        self._stop_list = word_classes != "all"
        self._spaced = spaced.SpacedWords(spaced_language, stem=stem, stop_list=self._stop_list)
        # Spaced words have no tagger. Inside Japanese, Korean or Chinese they are names.
        self._drop_spaced = language in ANALYSED and "noun" not in self._classes

    def forms(self, words: list[str]) -> NDArray[np.int32]:
        return np.fromiter(map(self.__getitem__, words), np.int32, len(words))

    def add(self, form: Form) -> int:
        lemma, spelling, kind = form
        self.lemmas.append(lemma)
        self.spellings.append(spelling)
        self.kinds.append(kind)
        return len(self.kinds) - 1

    def __missing__(self, word: str) -> int:
        if word.isascii() and word.istitle() and word.isalpha():
            return self.setdefault(word, self[word.lower()])
        morpheme = as_morpheme(word)
        form = self._morpheme_form(morpheme) if morpheme else self._spaced_form(word)
        return self.setdefault(word, self.add(form))

    def _spaced_form(self, word: str) -> Form:
        form = self._spaced.form(word)
        dropped = self._drop_spaced and form.kind is Kind.WORD
        return form._replace(kind=Kind.WORD_CLASS) if dropped else form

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
