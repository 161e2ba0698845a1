import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from newsloom.analysis.clusters import b_cubed
from newsloom.analysis.stories import ranking
from newsloom.analysis.stories.grouping import group_stories
from newsloom.analysis.stories.groups import KEY_WORDS, Groups, key_words_of, pair_products
from newsloom.analysis.stories.turns import turning_points


def planted(sizes, seed=0):
    """Counts, codes and true stories. A story has 12 words of its own; 300 belong to nobody."""
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    chances = np.hstack(
        [np.kron(np.eye(len(sizes)), np.ones(12) / 20), np.ones((len(sizes), 300)) / 750]
    )
    counts = sparse.csr_matrix(rng.multinomial(50, chances[truth]).astype(np.float32))
    codes = rng.normal(size=(len(sizes), 30))[truth] + 0.3 * rng.normal(size=(len(truth), 30))
    return counts, codes.astype(np.float32), truth


def key_words(counts):
    return key_words_of(counts, np.arange(counts.shape[0]), np.ones(counts.shape[1], np.float32))


def same_division(ones, others):
    return all((own == 1).all() for own in b_cubed(ones, others))


def test_b_cubed_by_hand():
    precision, recall = b_cubed(np.array([0, 0, 0, 1, 1]), np.array([5, 5, -1, 5, -1]))
    assert precision == pytest.approx([2 / 3, 2 / 3, 1, 1 / 3, 1])
    assert recall == pytest.approx([2 / 3, 2 / 3, 1 / 3, 1 / 2, 1 / 2])


@pytest.mark.parametrize("day", [0.0, np.nan])
def test_stories_of_every_size_are_found_with_or_without_dates(day):
    counts, codes, truth = planted([60, 25, 8, 3, 3, 3, 2, 2, 1, 1, 1])
    assert same_division(truth, group_stories(counts, codes, np.full(len(truth), day)).groups)


def test_the_same_words_a_year_later_are_another_story():
    counts, codes, truth = planted([8, 30, 30])
    days = np.arange(len(truth)) % 2.0
    days[4:8] += 365
    truth[4:8] = 9
    assert same_division(truth, group_stories(counts, codes, days).groups)


def test_articles_without_a_code_are_grouped_by_their_words():
    counts, codes, truth = planted([6, 6, 6, 1])
    assert same_division(truth, group_stories(counts, 0 * codes, np.zeros(len(truth))).groups)


@given(st.lists(st.integers(-1, 3), max_size=18), st.integers(0, 9))
def test_settled_stories_are_never_split_or_joined(settled, seed):
    counts, codes, truth = planted([9, 6, 4, 1], seed)
    order, settled = np.random.default_rng(seed).permutation(len(truth)), np.array(settled, int)
    groups = group_stories(counts[order], codes[order], np.zeros(20), settled=settled).groups
    told = settled >= 0
    assert not told.any() or same_division(settled[told], groups[: len(settled)][told])


def test_closeness_of_sums_is_that_of_the_articles():
    counts, codes, _ = planted([4, 3])
    words, days = key_words(counts), np.array([0, 1, 2, 3, 10, 11, 15.0])
    groups = Groups.of_articles(words, codes, np.ones(7), days).joined(np.repeat([0, 1], [4, 3]))
    one, other = words.toarray()[:4].sum(0), words.toarray()[4:].sum(0)
    unit = codes / np.linalg.norm(codes, axis=1, keepdims=True)
    likeness = one @ other / np.linalg.norm(one) / np.linalg.norm(other)
    likeness = (likeness + max((unit[:4] @ unit[4:].T).mean(), 0) ** 2) / 2
    gap = np.sqrt((np.subtract.outer(days[:4], days[4:]) ** 2).mean())
    expected = likeness * (0.3 + (0.7 - 0.24 * groups.length) * np.exp(-gap / groups.fade_days))
    assert groups.closeness(np.array([0]), np.array([1])) == pytest.approx(expected, rel=1e-4)


def test_key_words_and_their_products_match_dense_arithmetic():
    rng = np.random.default_rng(0)
    dense = rng.random((6, 100), np.float32)
    words = key_words(sparse.csr_matrix(dense))
    dense[dense < np.sort(dense)[:, [-KEY_WORDS]]] = 0
    dense /= np.linalg.norm(dense, axis=1, keepdims=True)
    ones, others = rng.integers(6, size=(2, 20))
    assert pair_products(words, ones, others) == pytest.approx(
        (dense @ dense.T)[ones, others], 1e-5
    )


def test_timeliness_is_one_for_a_burst_and_near_zero_for_chance():
    days, rng = np.arange(1000) / 2.0, np.random.default_rng(0)
    near = np.clip(np.arange(1000)[:, None] + [-2, -1, 1, 2], 0, 999)
    anywhere, cosines = rng.integers(1000, size=near.shape), np.ones(near.shape)
    assert (ranking.timeliness(days, near, cosines) == 1).all()
    assert abs(ranking.timeliness(days, anywhere, cosines).mean()) < 0.06
    assert (ranking.timeliness(days * np.nan, anywhere, cosines) == 1).all()


def test_a_table_of_figures_is_routine_even_in_a_burst():
    table = "Shr 34 cts vs 1.19 dlrs\nNet 807,000 vs 2,858,000"
    prose = "An earthquake cut the country's main pipeline on March 5, the government said."
    shares = ranking.figure_shares([table, prose, ""])
    articles = pd.DataFrame(
        {"figures": shares, "day": 1, "timely": 1, "templated": 0, "typical": 1, "subject": -1}
    )
    judged = ranking.judged(articles, pd.Series([1, 2, 3]))
    assert judged["routine"].tolist() == [True, False, False]


def test_a_recurring_subject_is_routine_unless_it_bursts():
    days = [0, 30, 60, 90, 50, 50, 50, 50, *range(100)]
    articles = pd.DataFrame(
        {"day": days, "timely": 0.2, "figures": 0, "templated": 0, "typical": 1, "subject": -1}
    )
    judged = ranking.judged(articles, pd.Series([1] * 4 + [2] * 4 + [-1] * 100))
    assert judged["routine"].to_dict() == {1: True, 2: False}


@pytest.mark.parametrize(
    ("days", "subjects", "routine"),
    [
        ([np.nan] * 8, range(8), True),
        (range(0, 96, 12), range(8), True),
        ([50] * 8, range(8), False),  # a wave of buybacks after a crash
        ([np.nan] * 8, [0, 1] * 4, False),  # a takeover
        ([np.nan] * 8, [-1] * 8, False),
    ],
)
def test_one_notice_from_many_companies_is_routine_unless_it_bursts(days, subjects, routine):
    articles = pd.DataFrame({"day": [*days, *range(100)], "subject": [*subjects, *[-1] * 100]})
    articles = articles.assign(timely=1, figures=0, templated=0, typical=1)
    judged = ranking.judged(articles, pd.Series([1] * 8 + [-1] * 100))
    assert judged["routine"].tolist() == [routine]


def notices():
    """Two kinds of thirty. Company 0 has two of each, that dwell on it, and 1 has only a pair."""
    counts, codes, truth = planted([30, 30, 1, 1])
    subjects = np.arange(62) + 2
    subjects[[0, 1, 30, 31]], subjects[[2, 3]] = 0, 1
    names = sparse.csr_matrix(
        (np.where(subjects == 0, 8, 3).astype("f4"), (np.arange(62), subjects))
    )
    truth[subjects == 0] = 9
    return sparse.hstack([counts, names], format="csr"), codes, truth, subjects


def test_a_run_of_notices_from_one_company_is_its_story():
    counts, codes, truth, subjects = notices()
    found = group_stories(counts, codes, np.full(62, np.nan), subjects=subjects)
    assert same_division(truth, found.groups)


def test_a_later_notice_joins_its_companys_story_and_nothing_settled_moves():
    counts, codes, truth, subjects = notices()
    rows = np.roll(np.arange(62), -1)
    settled = np.where(np.bincount(truth)[truth] > 1, truth, -1)[rows[:-1]]
    found = group_stories(counts, codes[rows], np.zeros(62), 1.0, settled, rows, subjects[rows])
    assert same_division(truth[rows], found.groups)


def test_turning_points_fall_where_the_words_change():
    counts, _, _ = planted([12, 9, 15])
    assert turning_points(key_words(counts), np.arange(36) // 3) == [12, 21]
    assert turning_points(key_words(planted([36])[0]), np.arange(36) // 3) == []
