"""Finding the story of each article, once, and storing it.

The articles that a run was trained on are grouped together. Later ones join those stories or start
their own, and nothing that was settled moves, so a running story keeps its number.
"""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from newsloom.analysis.stories import ranking
from newsloom.analysis.stories.grouping import group_stories, subject_codes
from newsloom.analysis.stories.groups import in_days, key_words_of, pair_products
from newsloom.answers.found_entities import subjects_of
from newsloom.answers.stories.naming import headline_words, story_names
from newsloom.arrays import Floats, Ints, Sparse, in_runs, membership
from newsloom.corpus.articles import FullTexts
from newsloom.models.weighting import inverse_frequencies, row_sums, tfidf, with_values
from newsloom.runs.results import first_positions
from newsloom.runs.run import Run
from newsloom.storage.files import (
    DamageError,
    loading,
    make_private_folder,
    read_table,
    write_table,
)
from newsloom.text.entities.reading import key_of

# Added articles are compared with those from this many days around them, not with all history.
_REACH = 180
# A story is named anew at this many times the size that it was named at, once it has so many.
_OUTGROWN, _LEAST_RENAMED = 4, 20
_MOST_STORIES = 10**9  # a bound on stored numbers, as a packed project may be from anyone
FILE = "stories.parquet"  # in a run's `derived` folder
_UNTOLD = {
    "story": -1,
    "name": "",
    "namer": False,  # whether it was in the story when that was named
    "namers": 0,  # how many were, which shows a later removal
    "arrived": 0,  # the batch that it came in: 0 for the training's, and one more for each add
    "joined": 0,  # the batch that put it in its story
    "typical": 0.0,  # its mean cosine with the story's other articles
    "fit": 0.0,  # how well its headline stands for the story
    "timely": 1.0,
    "figures": 0.0,
    "company": "",  # that it opens with
}


class Finding:
    """`table` has the columns of `_UNTOLD`, and a row for each group of copies that has words.

    It is indexed by the row of the group's first article. What is not stored is found in memory.
    """

    def __init__(self, run: Run, dates: pd.Series) -> None:
        self._run, self._days = run, in_days(dates)
        rows = np.flatnonzero((run.copy_of == np.arange(len(run))) & run.has_words)
        stored = self._stored()
        places = first_positions(stored["fingerprint"], run.fingerprints[rows])
        settled = places >= 0
        # An article whose date was corrected finds its story again.
        days = stored["day"].to_numpy()[places[settled]], self._days[rows[settled]]
        settled[settled] = np.isclose(*days, rtol=0, equal_nan=True)
        self.table = stored[list(_UNTOLD)].iloc[places[settled]].set_axis(rows[settled])
        self._is_stored = settled.all() and len(stored) == len(rows)

        self._mend(stored["story"].value_counts())
        # One add at a time, so that the stories are the same whenever they were last stored.
        new, arrivals = rows[~settled], run.arrivals[rows[~settled]]
        for arrival in np.unique(arrivals):
            self._take_in(new[arrivals == arrival])

    def _stored(self) -> pd.DataFrame:
        """The stored table. One that is missing or damaged counts as empty, and is found anew."""
        path, empty = self._run.derived / FILE, self._keyed(_untold(np.empty(0, int)))
        with suppress(DamageError), loading(path):
            stored = read_table(path)[empty.columns].astype(empty.dtypes)
            numbers = stored[["story", "typical", "fit", "timely", "figures"]]
            if ((numbers >= -1) & (numbers < _MOST_STORIES)).all(axis=None) and stored[
                ["name", "company"]
            ].notna().all(axis=None):
                return stored
        return empty

    def _keyed(self, table: pd.DataFrame) -> pd.DataFrame:
        rows = table.index.to_numpy()
        return table.assign(fingerprint=self._run.fingerprints[rows], day=self._days[rows])

    def store(self) -> None:
        if not self._is_stored:
            self.save(self._run.derived)
            self._is_stored = True

    def save(self, folder: Path) -> None:
        write_table(make_private_folder(folder) / FILE, self._keyed(self.table))

    def _mend(self, sizes_before: pd.Series) -> None:
        """Undo what removed articles did, so that taking back an import leaves no trace."""
        table = self.table
        # An article that stood alone until later ones drew it into a story goes when they go.
        arrivals = pd.MultiIndex.from_frame(table[["story", "arrived"]])
        drawn_in = table["joined"] > table["arrived"]
        loose = drawn_in & ~pd.MultiIndex.from_frame(table[["story", "joined"]]).isin(arrivals)
        loose |= table["story"].map(table["story"][~loose].value_counts()) < 2
        for column in ("story", "name", "namer", "namers"):
            table[column] = table[column].mask(loose, _untold(table.index.to_numpy())[column])

        # A name may have come from an article that is gone.
        stories = table.groupby("story")
        table.loc[stories["namer"].transform("sum") < table["namers"], "name"] = ""
        sizes = stories.size().drop(-1, errors="ignore")
        self._describe(sizes.index[sizes < sizes_before.reindex(sizes.index)].to_numpy())

    def _take_in(self, new: Ints) -> None:
        run, old = self._run, self._around(new)
        rows = np.concatenate([old, new])
        days, settled = self._days[rows], self.table.loc[old, "story"].to_numpy()
        companies = pd.concat([self.table.loc[old, "company"], subjects_of(run, new)])
        codes, coded, subjects = self._codes(rows), self._coded(rows), numbered(companies)
        found = group_stories(run.counts, codes, days, coded, settled, rows, subjects)
        numbers = self._numbers(found.groups, settled)

        batch = self.table[["arrived", "joined"]].to_numpy().max(initial=-1) + 1
        added = _untold(new).assign(
            arrived=batch,
            company=companies,
            timely=ranking.timeliness(days, found.neighbours, found.cosines),
            figures=ranking.figure_shares(FullTexts(run.stored_articles).of(new)),
        )
        self.table = pd.concat([self.table, added]).sort_index()
        moved = numbers != np.append(settled, np.full(len(new), -1))
        self.table.loc[pd.Index(rows[moved]), "story"] = numbers[moved]
        self.table.loc[pd.Index(rows[moved]), "joined"] = batch
        self._describe(numbers[moved])

    def _codes(self, rows: Ints) -> Floats:
        run = self._run
        seen = (run.counter.for_models(run.counts[own]) for own in in_runs(rows))
        return np.vstack([subject_codes(run.encoder, own) for own in seen])

    def _coded(self, rows: Ints) -> Floats:
        """A later article may be about words that the models never saw. Its code says little."""
        run, coded = self._run, np.ones(len(rows), np.float32)
        if len(later := np.flatnonzero(~run.trained_on[rows])):
            idf = inverse_frequencies(run.counts, rows)
            for own in in_runs(later):
                weights = tfidf(run.counts[rows[own]], idf).power(2)
                coded[own] = row_sums(run.counter.for_models(weights))
        return coded

    def _around(self, new: Ints) -> Ints:
        """The settled rows that new ones may share a story with."""
        old, days = self.table.index.to_numpy(), self._days[new]
        if np.isnan(days).any():
            return old
        far = (self._days[old] < days.min() - _REACH) | (self._days[old] > days.max() + _REACH)
        return np.compress(~far, old)

    def _numbers(self, groups: Ints, settled: Ints) -> Ints:
        """Each article's story. New stories take the next numbers, the largest first."""
        sizes = np.bincount(groups)
        numbers = np.full(len(sizes), -1)
        np.maximum.at(numbers, groups[: len(settled)], settled)
        fresh = np.flatnonzero((numbers < 0) & (sizes > 1))
        fresh = fresh[np.argsort(-sizes[fresh], kind="stable")]
        numbers[fresh] = self.table["story"].to_numpy().max(initial=0) + 1 + np.arange(len(fresh))
        return np.asarray(numbers[groups])

    def _describe(self, stories: Ints) -> None:
        """Fill in the rows of stories that changed. A name stays until it is outgrown."""
        run, table = self._run, self.table
        members = table[table["story"].isin(stories)]
        if members.empty:
            return
        rows, groups = members.index.to_numpy(), pd.factorize(members["story"], sort=True)[0]
        idf = inverse_frequencies(run.counts, table.index.to_numpy())
        words = key_words_of(run.counts, rows, idf)
        sizes, totals = np.bincount(groups)[groups], membership(groups) @ words
        table.loc[rows, "typical"] = (_with_own_group(words, totals, groups) - 1).clip(0) / (
            sizes - 1
        )
        table.loc[rows, "fit"] = (
            _with_own_group(headline_words(run, rows, idf), totals, groups) / sizes
        )
        about = members.groupby("story").agg(name=("name", "max"), namers=("namer", "sum"))
        outgrown = np.bincount(groups) >= np.maximum(_OUTGROWN * about["namers"], _LEAST_RENAMED)
        names = about["name"].mask(outgrown, "")
        table.loc[rows, "name"] = members["story"].map(names)
        nameless = table[table["story"].isin(names.index[names == ""])]
        rare = with_values(totals, totals.data * idf[totals.indices])
        centres = rare[np.flatnonzero(names == "")]
        names.update(story_names(run, nameless, centres, taken=set(table["name"].unique())))
        table.loc[rows, "name"] = members["story"].map(names)
        table.loc[nameless.index, "namer"] = True
        table.loc[rows, "namers"] = table.loc[rows].groupby("story")["namer"].transform("sum")


def numbered(companies: pd.Series) -> Ints:
    """A number for each company however it is spelt, and -1 for none."""
    spelling, distinct = pd.factorize(companies.fillna(""))
    return pd.factorize(np.array([key_of(own) or None for own in distinct], object))[0][spelling]


def _untold(rows: Ints) -> pd.DataFrame:
    return pd.DataFrame(_UNTOLD, index=rows).astype({"name": "str", "company": "str"})


def _with_own_group(articles: Sparse, totals: Sparse, groups: Ints) -> Floats:
    """Each article's dot product with its group's total."""
    order = np.argsort(groups, kind="stable")
    products = np.empty(len(groups))
    both = sparse.vstack([totals, articles], format="csr")
    products[order] = pair_products(both, groups[order], totals.shape[0] + order)
    return products
