"""Every article's tone and polarity. The word lists give them, and any labels correct them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis import guessing, tone
from newsloom.answers.guesses import Evidence
from newsloom.answers.tone_words import ToneWords
from newsloom.arrays import Bools, Floats
from newsloom.cached import Cached
from newsloom.corpus.articles import POLARITIES
from newsloom.corpus.table import storable

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

_WORDS = 6


@dataclass(frozen=True, eq=False)
class _Tones:
    probabilities: Floats
    values: Floats
    polarity: pd.Series
    guessed: Bools


class Tone:
    """Arrays have a row for each article, and follow the labels and the analyst's words."""

    def __init__(self, answers: "Answers") -> None:
        self._answers, self._run = answers, answers.run
        self._kept, self._space = Cached[_Tones](), Cached[Floats]()

    @cached_property
    def words(self) -> ToneWords:
        return ToneWords(self._run)

    @property
    def _tones(self) -> _Tones:
        labels = self._answers.guessing.labels("polarity")
        return self._kept.get(self._work_out, labels, self.words.reading)

    def _work_out(self) -> _Tones:
        guesses, reading = self._answers.guessing.guesses("polarity"), self.words.reading
        labels = self._answers.guessing.labels("polarity").in_order(POLARITIES)
        if guesses is None:
            chances, can_guess = tone.unaided(reading.leans)[self._run.copy_of], reading.listed
        else:
            chances, can_guess = guesses.fitted, reading.listed | self._run.known
        guessed = can_guess & (labels < 0)
        numbers = np.where(guessed, chances.argmax(axis=1), labels)
        polarity = pd.Series([*POLARITIES, None], dtype="str").take(numbers).reset_index(drop=True)
        return _Tones(chances, tone.tones(chances, labels) * (numbers >= 0), polarity, guessed)

    @property
    def values(self) -> Floats:
        """From -1 to 1. A labelled article's agrees with its label."""
        return self._tones.values

    @property
    def polarity(self) -> pd.Series:
        """The label, or else the guess. Missing only where there are neither lists nor labels."""
        return self._tones.polarity

    @property
    def guessed(self) -> Bools:
        """Which polarities are guesses."""
        return self._tones.guessed

    @property
    def probabilities(self) -> Floats:
        """Of positive, negative and, unless the labels have none, neutral."""
        return self._tones.probabilities

    @property
    def available(self) -> bool:
        """False in a language with no lists, until labels or the analyst's words give a tone."""
        return self.words.has_lists or bool(self.polarity.notna().any())

    def probabilities_of(self, texts: Sequence[str]) -> Floats:
        """`probabilities` for texts from outside the project. A first line is a headline."""
        run, texts = self._run, [storable(text) for text in texts]
        stream, counts, codes = run.read(texts)
        leans = self.words.leans_of(texts, counts, codes)
        if (guesses := self._answers.guessing.guesses("polarity")) is None:
            return tone.unaided(leans)
        return guesses.for_new(Evidence(codes, counts, run.counter.pairs(stream), leans))

    def of_texts(self, texts: Sequence[str]) -> Floats:
        """`values` for texts from outside the project."""
        return tone.tones(self.probabilities_of(texts))

    def table_of(self, texts: Sequence[str]) -> pd.DataFrame:
        """Each text's `tone`, guessed `polarity`, and the listed `words` that gave them."""
        chances, reader = self.probabilities_of(texts), self.words.reader
        polarity = pd.Series(POLARITIES, dtype="str").take(chances.argmax(axis=1)).array
        reasons = (own.reasons() for own in reader.read_all(texts))
        words = [
            "; ".join([*dict.fromkeys(each.words for each in own)][:_WORDS]) for own in reasons
        ]
        table = pd.DataFrame({"tone": tone.tones(chances), "polarity": polarity, "words": words})
        return table if self.available else table.assign(polarity=table["polarity"].iloc[:0])

    @property
    def space(self) -> Floats:
        """Unit vectors whose cosines follow polarity first, and then the code."""
        chances = self.probabilities
        return self._space.get(
            lambda: guessing.guided(self._run.unit_codes, chances, chances), chances
        )

    def space_of(self, unit_codes: Floats, texts: Sequence[str]) -> Floats:
        """Where texts from outside the project, with these codes, lie in `space`."""
        return guessing.guided(unit_codes, self.probabilities_of(texts), self.probabilities)

    def note(self) -> str:
        """One sentence on where the tone comes from. It fits no model, so any page can show it."""
        labels, words = self._answers.guessing.labels("polarity"), self.words
        taught = f"{len(labels.rows):,} labels" if len(labels.present) > 1 else ""
        if not words.has_lists:
            serves = f"it is guessed from {taught} alone" if taught else "label some articles"
            return f"There are no tone word lists for this language ({words.language}): {serves}."
        source = "Tone is guessed from word lists" + (
            f", corrected by {taught}." if taught else "."
        )
        return source + " It is unchecked on these articles." * (not labels.can_be_scored)
