"""Which articles get no topic when they are added to a trained project."""

from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks import output
from benchmarks.corpora import file_of
from benchmarks.output import Options, row, table
from newsloom import Project

_TRAINED_SHARE = 0.7
_HELD_GROUPS = ["rec.sport.hockey", "sci.med", "sci.crypt", "talk.politics.mideast"]
_CRASH = r"stock market (?:plunge|collapse)|wall street.{0,30}(?:plunge|collapse)|\bcrash"


class Trial(NamedTuple):
    """Each Series says which `articles` it holds. One may be neither `new` nor `old`."""

    name: str
    articles: pd.DataFrame
    trained: pd.Series
    adds: dict[str, pd.Series]
    new: pd.Series
    old: pd.Series


def _read(options: Options, name: str) -> pd.DataFrame:
    articles = pd.read_json(file_of(options.data, name), lines=True, dtype=False)
    return articles.iloc[:: len(articles) // options.rows + 1 if options.rows else 1]


def _holding(articles: pd.DataFrame, pattern: str) -> pd.Series:
    parts = articles.reindex(columns=["title", "text"]).astype("str").fillna("")
    return (parts["title"] + " " + parts["text"]).str.contains(pattern, case=False)


def _pandemic(options: Options) -> Trial:
    news = _read(options, "allsides")
    trained, spring = news["date"] < "2020", news["date"] >= "2020-03"
    adds = {"January and February 2020": ~trained & ~spring, "… and on to July": spring}
    new = _holding(news[["title"]], "coronavirus|covid")
    floyd = _holding(news, "floyd|protest") & (news["date"] > "2020-05-25")
    old = (
        ~_holding(news, "virus|covid|pandemic")
        & ~floyd
        & news["label"].isin(news["label"][trained])
    )
    return Trial("`allsides`, 2019", news, trained, adds, new, old)


def _held_out(name: str, articles: pd.DataFrame, labels: list[str], drawn: np.ndarray) -> Trial:
    new = articles["label"].isin(labels)
    trained = ~new & (drawn < _TRAINED_SHARE)
    added = f"The rest, with {len(labels)} new labels" if labels else "The rest"
    return Trial(f"`{name}`, a random part", articles, trained, {added: ~trained}, new, ~new)


def _stories(options: Options) -> Trial:
    headlines, rng = _read(options, "aggregator"), np.random.default_rng(0)
    labels = rng.choice(sorted(headlines["label"].unique()), 15, replace=False).tolist()
    return _held_out("aggregator", headlines, labels, rng.random(len(headlines)))


def _groups(options: Options) -> Trial:
    posts = _read(options, "newsgroups")[:6000]
    return _held_out("newsgroups", posts, _HELD_GROUPS, np.random.default_rng(0).random(len(posts)))


def _survey(options: Options) -> Trial:
    comments = _read(options, "watchers")
    trained, later = comments["date"] < "2020", comments["date"] >= "2021"
    adds = {"2020": ~trained & ~later, "… and on to 2026": later}
    new, old = _holding(comments, "コロナ"), ~_holding(comments, "コロナ|感染|緊急事態")
    return Trial("`watchers`, to 2019", comments, trained, adds, new, old)


def _crash(options: Options) -> Trial:
    news = _read(options, "reuters")
    trained, new = news["date"] < "1987-10", _holding(news, _CRASH)
    old = news["label"].notna() & ~new
    return Trial("`reuters`, to June 1987", news, trained, {"October": ~trained}, new, old)


def _control(options: Options) -> Trial:
    news = _read(options, "allsides").sample(frac=1, random_state=0)[:4500]
    return _held_out("allsides", news, [], np.random.default_rng(0).random(len(news)))


def _rows(trial: Trial, project: Project) -> None:
    unlabelled = trial.articles.filter(["id", "title", "text", "date"])
    project.add(unlabelled[trial.trained])
    project.train()
    for name, added in trial.adds.items():
        project.add(unlabelled[added])
        run, topics = project.run(), project.answers().topics
        rows = run.distinct[~run.trained_on[run.distinct]]
        lost = pd.Series(topics.numbers[rows] < 0, run.ids[rows])
        kinds = (lost[lost.index.isin(unlabelled["id"][own])] for own in (trial.new, trial.old))
        shares = [f"{own.mean():.0%} of {len(own):,}" if len(own) else "" for own in kinds]
        row(trial.name, name, *shares, "Yes" if topics.staleness() else "No")


def fit(options: Options) -> None:
    heads = ("Trained on", "Added", "New subject", "Old subjects", "Stale")
    table("Added articles that get no topic", *heads)
    for make in (_pandemic, _stories, _groups, _survey, _crash, _control):
        with TemporaryDirectory() as folder:
            _rows(make(options), Project.create(folder))


def main() -> None:
    parts = {"fit": fit}
    output.run(parts, output.parser_of(parts, __doc__))


if __name__ == "__main__":
    main()
