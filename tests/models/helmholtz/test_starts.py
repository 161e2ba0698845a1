"""Where the machine starts, how many topics it chooses, and what its curves are measured on."""

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score as nmi

from newsloom import HelmholtzMachine, NewsloomError, Vectorizer
from newsloom.models.helmholtz.plan import Plan
from tests.planted import planted_counts

COUNTS, TRUTH = planted_counts()


@pytest.mark.parametrize("topics", [3, 7, 11])
def test_the_number_of_planted_topics_is_found(topics):
    counts, truth = planted_counts(topics, articles=700, seed=topics)
    machine = HelmholtzMachine(None, steps=0, n_starts=1).fit(counts)
    assert machine.n_topics_ == topics == machine.transform(counts).shape[1]
    assert nmi(truth, machine.labels_) > 0.97


def test_the_start_follows_the_codes_that_it_is_given():
    machine = HelmholtzMachine(2, init="codes", steps=0)
    for halves in (TRUTH % 2, TRUTH // 2):
        assert nmi(halves, machine.fit_predict(COUNTS, codes=np.eye(2)[halves])) > 0.95
    for bad in (None, np.ones((3, 2)), np.full((480, 2), np.nan), ["a"] * 480):
        with pytest.raises(NewsloomError, match="each of the 480 articles"):
            machine.fit(COUNTS, codes=bad)


def test_both_curves_fall_on_articles_that_it_never_learns_from(news):
    counts = Vectorizer().fit_transform(news["text"])
    machine = HelmholtzMachine(8).fit(counts)
    held = machine.held_out_rows_
    assert len(held) == 50 and not np.isin(held, machine.rows_).any()
    first, last = machine.history_[0].measures, machine.history_[-1].measures
    assert all(last[name] < first[name] for name in ("reconstruction", "free energy"))

    changed = counts.tolil()
    changed[held] = counts[held[::-1]]
    assert np.array_equal(
        *(np.sort(HelmholtzMachine(8).fit(own).components_, axis=0) for own in (counts, changed))
    )


def test_the_start_with_the_lowest_bound_is_the_one_trained(monkeypatch):
    made, make = [], Plan.trainer
    monkeypatch.setattr(Plan, "trainer", lambda *given: made.append(make(*given)) or made[-1])
    HelmholtzMachine(4, init="random", rule="plain", n_starts=4, steps=12).fit(COUNTS)
    *tried, kept = (own.networks.bound(own.inputs) for own in made)
    assert len(set(tried)) == 4 and kept == min(tried)


@pytest.mark.parametrize(
    ("init", "topics", "tried"), [("lsa", 10, 3), ("lsa", 11, 0), ("random", 11, 3)]
)
def test_starts_are_compared_only_where_they_differ(monkeypatch, init, topics, tried):
    made, make = [], Plan.trainer
    monkeypatch.setattr(Plan, "trainer", lambda *given: made.append(make(*given)) or made[-1])
    HelmholtzMachine(topics, init=init, steps=0).fit(COUNTS)
    assert len(made) == tried + 1


def test_a_random_start_that_is_stopped_at_once_has_no_surplus_units():
    machine = HelmholtzMachine(4, init="random").fit(COUNTS, callback=lambda progress: True)
    assert len(machine.model_.networks.prior) == 4 == len(machine.components_)
