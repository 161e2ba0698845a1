import re
from collections import Counter
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from newsloom.corpus.sample import SAMPLE_NOTE, sample_records

KEYS = ["id", "title", "text", "label", "date", "company", "sector", "event"]


@pytest.fixture(scope="module")
def records():
    return sample_records()


def whole(record):
    return f"{record['title']}. {record['text']}"


def test_the_note_says_that_the_sample_is_synthetic():
    assert "synthetic" in SAMPLE_NOTE


def test_the_seed_decides_the_articles():
    assert sample_records(20, seed=1) == sample_records(20, seed=1) != sample_records(20, seed=2)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(n=st.integers(0, 80), seed=st.integers())
def test_every_article_is_well_formed(n, seed):
    records = sample_records(n, seed)
    assert len({record["id"] for record in records}) == len(records) == n
    assert records == sorted(records, key=lambda record: record["date"])
    for record in records:
        assert list(record) == KEYS
        assert record["company"] in record["text"]
        day = date.fromisoformat(record["date"])
        assert day.weekday() < 5
        assert set(re.findall(r"\b[A-Z]\w+day\b", record["text"])) <= {f"{day:%A}"}
        sentences = re.split(r"(?<=\.) ", record["text"])
        assert 3 <= len(sentences) <= 6
        assert all(re.fullmatch(r"“?[A-Z].*\.", sentence) for sentence in sentences)


def test_the_wording_has_no_slips(records):
    slip = re.compile(r"[{}<>|*]|  |,[,.]| [,.]|\b[Aa] (?:[aeio]|8|1[18]%)|\b(\w+) \1\b")
    assert [match[0] for record in records if (match := slip.search(whole(record)))] == []


def test_figures_in_a_headline_stand_in_its_text(records):
    pairs = [(f, r["text"]) for r in records for f in re.findall(r"£?\d+[%mp]", r["title"])]
    assert pairs
    assert all(figure in text for figure, text in pairs)


def test_a_company_keeps_its_ticker_and_its_figures(records):
    def found(pattern):
        return {(r["company"], hit) for r in records for hit in re.findall(pattern, r["text"])}

    tickers = found(r"\(([A-Z]+)\)")
    assert len(tickers) == len({ticker for _, ticker in tickers}) == 80
    pilots = found(r"(\d+) pilots")
    assert len(pilots) == len(dict(pilots)) > 0


def test_articles_are_not_clones(records):
    assert len({record["title"] for record in records}) > 0.95 * len(records)
    runs = Counter()
    for record in records:
        words = re.findall(r"\w+", record["text"].lower())
        runs.update({tuple(words[start : start + 8]) for start in range(len(words) - 7)})
    assert sum(count > 0.01 * len(records) for count in runs.values()) <= 5


@pytest.mark.parametrize("topics", [8, 20])
def test_clustering_finds_the_sectors(records, topics):
    weights = TfidfVectorizer(stop_words="english", min_df=3).fit_transform(map(whole, records))
    found = KMeans(topics, n_init=3, random_state=0).fit_predict(weights)
    sectors = [
        Counter(r["sector"] for r, t in zip(records, found, strict=True) if t == topic)
        for topic in set(found)
    ]
    leaders = [counts.most_common(1)[0] for counts in sectors]
    assert len(dict(leaders)) == 8
    assert sum(count for _, count in leaders) > 0.85 * len(records)


def test_tone_can_be_learnt_from_the_labelled_share(records):
    labelled = [record for record in records if record["label"]]
    labels = [record["label"] for record in labelled]
    assert set(labels) == {"positive", "negative", "neutral"}
    assert 0.12 < len(labelled) / len(records) < 0.18
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(C=10))
    assert cross_val_score(model, [whole(r) for r in labelled], labels, cv=3).mean() > 0.8


@pytest.mark.parametrize(
    ("sector", "busy", "quiet"), [("Energy", "04", "10"), ("Semiconductors", "10", "04")]
)
def test_storylines_show_in_the_volume_of_news(records, sector, busy, quiet):
    months = Counter(record["date"][5:7] for record in records if record["sector"] == sector)
    assert months[busy] > 1.5 * months[quiet]


def test_a_story_breaks_and_fades(records):
    days = Counter(record["date"] for record in records if "Skerrow" in record["title"])
    assert min(days) == max(days, key=days.get) == "2025-04-08"
    assert days.total() > 25
    assert max(days) < "2025-05-23"
