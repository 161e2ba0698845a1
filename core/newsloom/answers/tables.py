"""A run's findings as tables: a row an article, a row a topic, and what marks a selection."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis import trends
from newsloom.analysis.words import distinctive_words
from newsloom.arrays import Ints, one_of_each
from newsloom.corpus.articles import LABEL_COLUMNS, extra_columns
from newsloom.corpus.table import unique_names
from newsloom.models.weighting import holders
from newsloom.runs.run import Run
from newsloom.storage.labels import Kind

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers
MOST_DRAWN = 20_000


def article_table(answers: "Answers", rows: Ints | None = None, codes: bool = True) -> pd.DataFrame:
    """The articles with their label, guess, topic, place and code. Copies are all there."""
    chosen = slice(None) if rows is None else rows
    run, guesses = answers.run, answers.guessing.guesses()
    names = pd.Series([*answers.units.layer().names(), None], dtype="str")
    found = guesses.table() if guesses else pd.DataFrame(index=range(len(run)))
    found = found.reindex(columns=["guess", "guess_probability"]).astype({"guess": "str"})
    found = found.assign(
        tone=answers.tone.values,
        polarity=answers.tone.polarity,
        topic=answers.topics.numbers,
        topic_name=names.take(answers.topics.numbers).reset_index(drop=True),
        story=answers.stories.numbers,
        story_name=answers.stories.names.reindex(answers.stories.numbers).fillna("").to_numpy(),
        copy_of=copied_ids(run),
        x=run.places[:, 0],
        y=run.places[:, 1],
    ).iloc[chosen]
    categories = answers.guessing.guesses("category")
    if categories and categories is not guesses:
        found = found.join(categories.table().add_prefix("category_"))
    replaced = run.table.labelling.from_file.where(lambda own: own != run.articles["label"])
    if replaced.notna().any():
        found["file_label"] = replaced.iloc[chosen]
    parts = [found]
    if codes:
        columns = [f"code_{unit}" for unit in range(run.codes.shape[1])]
        parts.append(pd.DataFrame(run.codes[chosen], found.index, columns))
    articles = run.articles.iloc[chosen]
    unused = [name for name in ("original_title", "original_text") if articles[name].isna().all()]
    if not all(articles[name].count() for name in LABEL_COLUMNS.values()):
        unused += LABEL_COLUMNS.values()  # With one kind of label, `label` says it all.
    own, ours = extra_columns(articles), [name for part in parts for name in part.columns]
    renamed = unique_names(own, [*ours, *articles.columns.difference(own)])
    articles = articles.drop(columns=unused).rename(columns=dict(zip(own, renamed, strict=True)))
    return pd.concat([articles, *parts], axis="columns")


def copied_ids(run: Run) -> pd.Series:
    """For each copy, the id of the first article that it copies."""
    firsts = run.stored_articles["id"].take(run.copy_of).reset_index(drop=True)
    return firsts.where(run.copy_of != np.arange(len(run)))


def marking_words(run: Run, rows: Ints, count: int = 12) -> pd.DataFrame:
    """The words that set these articles apart, with the share that holds each, here and overall."""
    rows = np.unique(run.copy_of[rows])
    inside = holders(run.counts[rows]) / max(len(rows), 1)
    everywhere = run.holders / len(run.distinct)
    best = distinctive_words(inside, everywhere, count)
    words = [run.words[column] for column in best]
    return pd.DataFrame({"word": words, "probability": inside[best], "baseline": everywhere[best]})


def label_mix(answers: "Answers", rows: Ints, kind: Kind | None = None) -> pd.DataFrame:
    """How many of these articles have each label, and how many of the others are guessed to."""
    run, kind = answers.run, answers.guessing.labels(kind).kind
    labels = run.articles[LABEL_COLUMNS[kind]]
    labelled_first = rows[np.argsort(labels.isna().to_numpy()[rows], kind="stable")]
    labels = labels.iloc[one_of_each(labelled_first, run.copy_of)]
    counts = {"labelled": labels.value_counts()}
    unlabelled = labels.index[labels.isna()]
    if kind == "polarity":
        counts["guessed"] = answers.tone.polarity.loc[unlabelled].value_counts()
    elif guesses := answers.guessing.guesses(kind):
        counts["guessed"] = guesses.table(labelled=False)["guess"].loc[unlabelled].value_counts()
    return pd.DataFrame(counts).fillna(0).astype(int).rename_axis("label").reset_index()


def topics_over_time(answers: "Answers") -> pd.DataFrame:
    """Each topic's `share` of each `period`, from `low` to `high`. Empty without dates."""
    run = answers.run
    dates, titles = run.dates(), answers.units.layer().titles()
    if dates.empty:
        return pd.DataFrame()
    numbers = answers.topics.numbers[dates.index] % (len(titles) + 1)  # "no topic" comes last
    table = trends.counted_shares(dates, numbers, len(titles) + 1).query(f"kind < {len(titles)}")
    return table.assign(kind=np.array(titles)[table["kind"]])
