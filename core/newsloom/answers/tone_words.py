"""The words that give articles their tone: the lists', the analyst's own and the corpus's."""

from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from newsloom.answers.tone_reading import Reading
from newsloom.arrays import Floats, Ints, Sparse, top_positive
from newsloom.cached import Cached
from newsloom.corpus.articles import full_texts, in_batches
from newsloom.errors import NewsloomError, check_choice
from newsloom.runs.run import Run
from newsloom.runs.tone_table import TONE_TABLE, reader_for, tone_table, tones_at
from newsloom.storage.edits import checked_name
from newsloom.text.tokenize.languages import LANGUAGES
from newsloom.text.tone.lexicon import KINDS, LISTED_LANGUAGES, OWN_KINDS, Role, words_of
from newsloom.text.tone.reader import MOST_READ, Reason, ToneReader
from newsloom.text.tone.tokens import folded

WordTone = Literal["positive", "negative", "silent"]
WordChange = WordTone | Literal["flipped"]
Place = tuple[int, int, bool]  # where a word starts and ends, and whether it is good news
_EDIT = "tone_words"
# A learned word is shown for an article if it adds this much to its lean.
_LEAST_SHOWN = 0.05
_FEWEST_HOLDERS_SHOWN = 5


class ToneWords:
    def __init__(self, run: Run) -> None:
        self._run, self._edits = run, run.store.edits
        self._table, self._reading = Cached[pd.DataFrame](), Cached[Reading]()

    @property
    def language(self) -> str:
        """The name of the articles' main language."""
        return LANGUAGES[self._run.models.counter.tokenizer.language]

    @property
    def has_lists(self) -> bool:
        return self._run.models.counter.tokenizer.language in LISTED_LANGUAGES

    @property
    def own(self) -> dict[str, WordTone]:
        """The analyst's words, and what each was made."""
        return dict(self._edits.get(_EDIT, {}))

    @property
    def reader(self) -> ToneReader:
        return reader_for(self._run.models.counter, self.own)

    def set(self, word: str, tone: WordChange | None) -> str:
        """Make a word or phrase "positive", "negative" or "silent", in all its forms.

        "flipped" is the opposite of what it is now, and None gives it back to the lists. Returns
        the form under which the word is kept.
        """
        word, own = checked_name(folded(word)), self.own
        if not any(map(str.isalpha, word)):
            raise NewsloomError("Give a word or a phrase, with at least one letter.")
        entry = self.reader.lexicon(word).entry(word)
        if entry is not None and (entry.tone or entry.word in own):
            word = entry.word
        if tone == "flipped":
            now = (entry and entry.tone) or self.reading.extension.word_weights[
                self._columns([word])
            ].sum()
            if not now:
                raise NewsloomError(f"{word!r} has no tone to flip. Make it positive or negative.")
            tone = "negative" if now > 0 else "positive"
        own.pop(word, None)
        if tone is not None:
            check_choice("tone", tone, *OWN_KINDS)
            own[word] = tone
        if own != self.own:
            self._edits.set(_EDIT, own)
        return word

    def _columns(self, words: list[str]) -> Ints:
        """The columns of the run's counts of those of these that are single words."""
        counter = self._run.counter
        counts = counter.vocabulary.counts(counter.tokens(words))
        return np.asarray(counts[np.diff(counts.indptr) == 1].indices)

    @property
    def can_undo(self) -> bool:
        return self._edits.can_undo(_EDIT)

    def undo(self) -> None:
        self._edits.undo(_EDIT)

    @cached_property
    def built_in(self) -> pd.DataFrame:
        """The `tone_table` of every article, by the built-in lists alone."""
        return TONE_TABLE.table(self._run)

    @property
    def table(self) -> pd.DataFrame:
        """The same with the analyst's words. It is `built_in` itself if there are none."""
        return self._table.get(self._read_again, self._edits.version(_EDIT))

    @property
    def reading(self) -> Reading:
        """The same object until the analyst's words change."""

        def read() -> Reading:
            silenced = [word for word, tone in self.own.items() if tone == "silent"]
            columns = self._columns(silenced) if silenced else np.empty(0, int)
            return Reading(self._run, self.reader, self.table, columns)

        return self._reading.get(read, self._edits.version(_EDIT))

    def store(self) -> None:
        self.reading.store()

    def _read_again(self) -> pd.DataFrame:
        """The stored table, with only the articles that hold one of the analyst's words redone."""
        if not self.own:
            return self.built_in
        reader, redone = self.reader, []
        pattern = reader.own_pattern()
        for batch in in_batches(self._run.stored_articles[["title", "text"]]):
            holds = [
                batch[name].str.slice(0, MOST_READ).str.contains(pattern, case=False, na=False)
                for name in batch
            ]
            again = batch[holds[0] | holds[1]]
            redone.append(tone_table(reader, again).set_axis(again.index))
        table = pd.concat(redone)
        return pd.concat([self.built_in.drop(index=table.index), table]).sort_index()

    def leans_of(self, texts: list[str], counts: Sparse, unit_codes: Floats) -> Floats:
        """The same as `reading.leans`, for other texts and their word counts and codes."""
        reading = self.reading
        table = tone_table(
            reading.reader, pd.DataFrame({"title": None, "text": texts}, dtype="str")
        )
        leans = reading.extension.leans(counts, unit_codes, table["tone"].to_numpy())
        return np.asarray(leans * table["listed"].to_numpy())

    def at(self, rows: Ints, offsets: Ints) -> Floats:
        """The lists' verdict on the clause at each of these characters of `full_texts`.

        It is NaN past the part of a text that they read.
        """
        return tones_at(self.table, rows, offsets)

    def places(self, headline: str, body: str) -> tuple[list[Place], list[Place]]:
        """Where the listed words that give a text its tone lie, in its headline and in its body."""
        skipped = len(headline) + 1 if headline else 0
        reasons = self.reader.read(f"{headline}\n{body}" if headline else body).reasons()
        found = sorted((*place, own.tone > 0) for own in reasons for place in own.places)
        return [own for own in found if own[0] < skipped], [
            (start - skipped, end - skipped, good) for start, end, good in found if start >= skipped
        ]

    def _reasons(self, row: int) -> list[Reason]:
        """The listed words that gave an article its tone, weightiest first."""
        return self.reader.read(full_texts(self._run.stored_articles.iloc[[row]])[0]).reasons()

    def of_article(self, row: int) -> pd.DataFrame:
        """An article's `words`, what they add to its `lean`, their `entry` and its `source`."""
        own, reading = self.own, self.reading
        found = [
            (
                each.words,
                each.tone,
                each.entry,
                "yours" if each.entry in own else "lists",
            )
            for each in self._reasons(row)
        ]
        said = folded(" ".join(words for words, *_ in found))
        shares = reading.extension.word_shares(self._run.counts_of(np.array([row])))
        for column, share in zip(shares.indices, shares.data * reading.listed[row], strict=True):
            word = self._run.words[column]
            if (
                abs(share) >= _LEAST_SHOWN
                and folded(word) not in said
                and not self._is_listed(word)
            ):
                found.append((word, share, word, "learned"))
        table = pd.DataFrame(found, columns=["words", "lean", "entry", "source"])
        key = [table["words"].str.lower(), table["lean"] > 0]
        table = table.groupby(key).agg(dict.fromkeys(table, "first") | {"lean": "sum"})
        return table.reset_index(drop=True).sort_values("lean", key=abs, ascending=False)

    def _is_listed(self, word: str) -> bool:
        entry = self.reading.reader.lexicon(word).entry(word)
        return entry is not None and entry.role is not Role.IGNORE

    def learned(self, count: int = 30) -> pd.DataFrame:
        """The unlisted `word`s that these articles made most positive and most negative."""
        run, weights = self._run, self.reading.extension.word_weights
        holders = run.holders
        weights = weights * (holders >= _FEWEST_HOLDERS_SHOWN)
        columns: list[int] = []
        for side in (weights, -weights):
            best = top_positive(side, 20 * count).tolist()
            columns += [own for own in best if not self._is_listed(run.words[own])][:count]
        words = [run.words[column] for column in columns]
        table = {"word": words, "weight": weights[columns], "articles": holders[columns]}
        return pd.DataFrame(table).sort_values("weight", ascending=False, ignore_index=True)

    def lists(self) -> pd.DataFrame:
        """Every built-in `word` of the articles' language, and the `list` that it is on."""
        language = self._run.models.counter.tokenizer.language
        rows = [
            (word, kind.replace("_", " ")) for kind in KINDS for word in words_of(language, kind)
        ]
        return pd.DataFrame(rows, columns=["word", "list"], dtype="str")
