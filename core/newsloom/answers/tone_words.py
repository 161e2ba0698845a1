"""The words that give articles their tone: the lists', the analyst's own and the corpus's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from newsloom.analysis.tone import Extension
from newsloom.analysis.words import article_counts
from newsloom.arrays import Bools, Floats, Ints, Sparse, top_indices
from newsloom.cached import Cached
from newsloom.corpus.articles import full_texts
from newsloom.errors import NewsloomError, check_choice
from newsloom.runs.run import Run
from newsloom.runs.tone_table import TONE_TABLE, Passages, reader_for, tone_table
from newsloom.storage.edits import checked_name
from newsloom.text.tokenize.languages import LANGUAGES
from newsloom.text.tone.lexicon import KINDS, LISTED_LANGUAGES, OWN_KINDS, Role, words_of
from newsloom.text.tone.reader import MOST_READ, Reason, ToneReader
from newsloom.text.tone.tokens import folded

WordTone = Literal["positive", "negative", "silent"]
WordChange = WordTone | Literal["flipped"]
Place = tuple[int, int, bool]  # where a word starts and ends, and whether it is good news
_EDIT = "tone_words"
# More articles than this teach the corpus's words little more.
_MOST_LEARNED_FROM = 10_000
# A learned word is shown for an article if it adds this much to its lean.
_LEAST_SHOWN = 0.05
_FEWEST_HOLDERS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Reading:
    """Every article as the words make it out, with no label used."""

    reader: ToneReader
    table: pd.DataFrame  # from `tone_table`
    extension: Extension
    leans: Floats

    @property
    def listed(self) -> Bools:
        """Which articles are in a language with lists, or hold one of the analyst's words."""
        return self.table["listed"].to_numpy()


class ToneWords:
    def __init__(self, run: Run) -> None:
        self._run, self._edits = run, run.store.edits
        self._stored, self._reading = Cached[pd.DataFrame](), Cached[Reading]()
        self._passages = Cached[Passages]()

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

    @property
    def reading(self) -> Reading:
        """The same object until the analyst's words change."""
        return self._reading.get(self._read, self._edits.version(_EDIT))

    def _read(self) -> Reading:
        run, reader, own = self._run, self.reader, list(self.own)
        table = self._stored.get(lambda: TONE_TABLE.table(run))
        if own:
            table = self._read_again(table, reader)
        verdicts, listed = table["tone"].to_numpy(), table["listed"].to_numpy()
        # Later articles do not teach, so adding some leaves the tone of the others as it was.
        rows = run.sample(len(run))
        rows = rows[run.trained_on[rows] & listed[rows]]
        rows = rows[np.unique(run.family_of[rows], return_index=True)[1]]
        rows = np.random.default_rng(0).permutation(rows)[:_MOST_LEARNED_FROM]
        extension = Extension.learn(
            run.counts[rows], run.unit_codes[rows], verdicts[rows], run.words
        )
        if silenced := [word for word, tone in self.own.items() if tone == "silent"]:
            extension.word_weights[self._columns(silenced)] = 0
        leans = extension.leans(run.counts, run.unit_codes, verdicts)
        return Reading(reader, table, extension, leans * listed)

    def _read_again(self, table: pd.DataFrame, reader: ToneReader) -> pd.DataFrame:
        """The stored table, with only the articles that hold one of the analyst's words redone."""
        articles = self._run.stored_articles[["title", "text"]]
        pattern = reader.own_pattern()
        holds = [
            articles[name].str.slice(0, MOST_READ).str.contains(pattern, case=False, na=False)
            for name in articles
        ]
        again = articles[holds[0] | holds[1]]
        redone = tone_table(reader, again).set_axis(again.index)
        return pd.concat([table.drop(index=again.index), redone]).sort_index()

    def leans_of(self, texts: list[str], counts: Sparse, unit_codes: Floats) -> Floats:
        """The same as `reading.leans`, for other texts and their word counts and codes."""
        reading = self.reading
        table = tone_table(
            reading.reader, pd.DataFrame({"title": None, "text": texts}, dtype="str")
        )
        leans = reading.extension.leans(counts, unit_codes, table["tone"].to_numpy())
        return np.asarray(leans * table["listed"].to_numpy())

    def at(self, rows: Ints, offsets: Ints) -> Floats:
        """The lists' verdict on the clause at each of these characters of `full_texts`."""
        table = self.reading.table
        return self._passages.get(lambda: Passages.of(table), table).at(rows, offsets)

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
        shares = reading.extension.word_shares(self._run.counts[row])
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
        holders = article_counts(run.counts[run.distinct])
        weights = weights * (holders >= _FEWEST_HOLDERS_SHOWN)
        columns: list[int] = []
        for side in (weights, -weights):
            best = (own for own in top_indices(side, 20 * count).tolist() if side[own] > 0)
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
