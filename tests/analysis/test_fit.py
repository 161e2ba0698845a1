"""Which added articles fit a topic, on planted topics with a planted new subject."""

import numpy as np
import pytest
from scipy import sparse

from newsloom.analysis.profiles import FitTest
from tests.planted import planted_counts

RARE_WORDS = 20_000


def news(articles, seed, among=RARE_WORDS, each=8):
    """Articles on four topics, with `each` further words drawn from `among` the rare ones."""
    counts, topics = planted_counts(articles=articles, seed=seed)
    rows = np.repeat(np.arange(articles), each)
    words = np.random.default_rng(seed).integers(among, size=len(rows))
    rare = sparse.csr_matrix((np.ones(len(rows)), (rows, words)), (articles, RARE_WORDS))
    return sparse.hstack([counts, rare], format="csr", dtype=np.float32), topics


def passed(added, topics, trained=480):
    return FitTest(*news(trained, seed=0), 4, added).passed(added, topics)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("ordinary", [50, 400])
def test_articles_that_share_their_unseen_words_fail_and_those_that_do_not_pass(seed, ordinary):
    """Each has eight words that the run hardly saw, which one article alone can get away with."""
    (old, old_topics), (new, new_topics) = news(ordinary, seed + 10), news(40, seed, among=12)
    fits = passed(sparse.vstack([old, new], format="csr"), np.append(old_topics, new_topics))
    assert fits[:ordinary].mean() > 0.9 and fits[ordinary:].mean() < 0.1
    assert np.mean([passed(new[row], new_topics[[row]]) for row in range(40)]) > 0.5


@pytest.mark.parametrize("articles", [1, 100, 10_000])
def test_any_amount_of_the_same_news_fits(articles):
    assert passed(*news(articles, seed=5)).mean() > 0.95


def test_a_lone_article_in_unknown_words_fails_unless_the_run_is_too_small_to_judge():
    alien, topics = news(1, seed=1, among=10, each=200)
    assert not passed(alien, topics).any() and passed(alien, topics, trained=50).all()
