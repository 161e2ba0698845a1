"""What an analyst gets from the Similar page."""

import re
from collections.abc import Iterator, Sequence
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import output
from benchmarks.corpora import file_of
from benchmarks.output import Options, row, table
from newsloom import Project
from newsloom.analysis.retrieval import TOP
from newsloom.arrays import Ints, top_indices
from newsloom.corpus.articles import full_texts

_TICKER = re.compile(r"<([A-Z][A-Z.]{0,6})>")


def _same_ticker(project: Project, stories: pd.DataFrame, most: int) -> None:
    """A story's ticker is the one in its headline, as in "ACME <ACM> RAISES PAYOUT"."""
    run = project.run()
    stories = stories.set_index("id").loc[project.ids].reset_index()
    tickers = stories["title"].str.extract(_TICKER)[0]
    own = tickers.iloc[run.distinct].dropna()
    queries = np.random.default_rng(0).permutation(own.index[own.duplicated(keep=False)])[:most]
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(full_texts(stories))

    def by_tfidf(query: int) -> Ints:
        cosines = vectors @ vectors[query].toarray()[0]
        others = run.distinct[run.distinct != query]
        return np.asarray(others[top_indices(cosines[others], TOP)])

    def lists(meaning: str) -> Iterator[Ints]:
        for query in queries:
            found = project.similar(project.ids[query], meaning=meaning)
            yield project.rows_of(found["id"].tolist())

    title = f"The same company in `reuters`, for {len(queries)} stories whose ticker recurs"
    table(title, "Method", "Top tens that hold the ticker", "Such stories in a top ten")
    for name, found in (
        ("scikit-learn's TF-IDF", map(by_tfidf, queries)),
        ('Similar, "story"', lists("story")),
        ('Similar, "kind"', lists("kind")),
    ):
        hits = np.array(
            [(tickers[rows] == tickers[q]).sum() for q, rows in zip(queries, found, strict=True)]
        )
        row(name, f"{np.mean(hits > 0):.1%}", f"{hits.mean():.2f}")


def _few_words(headlines: Sequence[str]) -> list[str]:
    """Two or three words in a row from each headline, as someone might type them."""
    rng, queries = np.random.default_rng(0), []
    for words in (re.findall("[a-z]{3,}", _TICKER.sub("", own).lower()) for own in headlines):
        if len(words) >= (size := int(rng.integers(2, 4))):
            start = int(rng.integers(len(words) - size + 1))
            queries.append(" ".join(words[start : start + size]))
    return queries


def _grades(project: Project, queries: int) -> None:
    heads = ("Grade", "Of matches", "Same subject", "Within a week")
    table("What Similar's grades mean in `allsides`", *heads)
    run, rng = project.run(), np.random.default_rng(0)
    lists = []
    for own in run.articles.iloc[rng.permutation(run.distinct)[:queries]].to_dict("records"):
        found = project.similar(own["id"])
        judged = found["label"].notna() & isinstance(own["label"], str)
        same = found["label"].eq(own["label"]).astype(float).where(judged)
        near = (found["date"] - own["date"]).abs() <= pd.Timedelta(days=7)
        lists.append(found[["match"]].assign(same=same, near=near))
    matches = pd.concat(lists)
    for grade, each in matches.groupby("match"):
        shares = (len(each) / len(matches), each["same"].mean(), each["near"].mean())
        row(grade, *(f"{share:.0%}" for share in shares))


def _no_match(project: Project, held_out: pd.DataFrame, hockey: pd.DataFrame) -> None:
    table('How often `reuters` answers "no close match"', "Queries", "Number", "Should", "Does")
    headlines = held_out["title"].tolist()
    for name, texts, should in (
        ("Hockey posts", full_texts(hockey), "always"),
        ("Their subject lines", [own for own in hockey["title"].dropna() if own.strip()], "mostly"),
        ("Held-out stories", full_texts(held_out), "never"),
        ("Their headlines alone", headlines, "never"),
        ("Two or three words from those", _few_words(headlines), "never"),
    ):
        refused = [bool(project.similar(text=text).attrs["note"]) for text in texts]
        row(name, len(texts), should, f"{np.mean(refused):.1%}")


def similar(options: Options) -> None:
    stories, posts = (
        pd.read_json(file_of(options.data, name), lines=True, dtype=False)
        for name in ("reuters", "newsgroups")
    )
    stories = stories.iloc[: options.rows].fillna({"title": "", "text": ""})
    whole = stories[(stories["title"] != "") & (stories["text"] != "")]
    held_out = whole.sample(min(options.queries, len(whole) // 5), random_state=0)
    with TemporaryDirectory() as folder:
        project = Project.create(folder, "Reuters")
        project.add(stories.drop(index=held_out.index))
        project.train()
        _same_ticker(project, stories, options.queries)
        hockey = posts[posts["label"] == "rec.sport.hockey"].head(options.queries)
        _no_match(project, held_out, hockey)


def grades(options: Options) -> None:
    articles = pd.read_json(file_of(options.data, "allsides"), lines=True, dtype=False)
    with TemporaryDirectory() as folder:
        project = Project.create(folder, "AllSides")
        project.add(articles.iloc[: options.rows])
        project.train()
        _grades(project, options.queries)


def main() -> None:
    parts = {"similar": similar, "grades": grades}
    parser = output.parser_of(parts, __doc__)
    parser.add_argument("--queries", type=int, default=500, metavar="N", help="default: 500")
    output.run(parts, parser)


if __name__ == "__main__":
    main()
