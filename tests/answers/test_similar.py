"""What Similar says of its matches must be true of the texts."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix

from newsloom import NewsloomError
from newsloom.analysis.ranking import CLOSE, FAIR, LOOSE, grades
from newsloom.answers.similar.query import NO_MATCH
from newsloom.arrays import unit_rows


def test_grades_go_by_shared_words_and_one_word_is_not_enough():
    query = csr_matrix(unit_rows(np.array([[1.0, 1, 1, 1, 0]])))
    articles = [
        [1, 1, 0, 0, 1],
        [1, 1, 1, 1, 99],
        [1, 1, 1, 0, 99],
        [1, 0, 0, 0, 0],
        [0, 0, 0, 0, 1],
    ]
    found = grades(query, csr_matrix(unit_rows(np.array(articles, float))), np.array([4]))
    assert found[:, 0].tolist() == [CLOSE, CLOSE, FAIR, LOOSE, LOOSE]


def test_one_rare_word_and_a_common_one_are_not_close():
    query, article = (
        csr_matrix(unit_rows(np.array([own]))) for own in ([5, 1.0, 7, 0], [5, 1.0, 0, 7])
    )
    assert (query @ article.T)[0, 0] > 0.3 and grades(query, article, np.array([3])) < CLOSE


def test_a_longer_list_extends_the_first_and_a_date_order_only_reorders(trained):
    article = trained.ids[7]
    ten, more = trained.similar(article), trained.similar(article, count=25)
    assert len(more) == 25 and more["id"][:10].tolist() == ten["id"].tolist()
    oldest, newest = (trained.similar(article, count=25, order=own) for own in ("oldest", "newest"))
    assert set(oldest["id"]) == set(newest["id"]) == set(more["id"])
    assert oldest["date"].is_monotonic_increasing and newest["date"].is_monotonic_decreasing
    with pytest.raises(NewsloomError, match="best, oldest, newest"):
        trained.similar(article, order="latest")


def test_a_match_has_its_topics_name(project):
    topic = int(project.similar(project.ids[7])["topic"][0])
    project.name_unit(topic, "My subject")
    assert project.similar(project.ids[7])["topic_name"][0] == "My subject"


def test_every_word_in_an_explanation_is_in_both_articles(trained):
    similar, run, explained = trained.answers().similar, trained.run(), 0
    for row in range(0, 200, 10):
        query = similar.of_articles(np.array([row]))
        for other, shared in similar.find(query)["shared"].items():
            both = np.intersect1d(run.counts[row].indices, run.counts[other].indices)
            why = similar.reasons(query, other)
            assert {*shared, *why.unit_words} <= {run.words[word] for word in both}
            assert set(why.shared) <= set(both) and not set(why.differing) & set(both)
            explained += why.unit is not None
    assert explained


def test_tables_are_close_only_if_they_share_more_than_their_headings(project):
    rng = np.random.default_rng(0)
    names = ["Zorvex Quillby", *("".join(rng.choice(list("bcdfgklmz"), 7)) for _ in range(40))]
    headings = ["Profit", "Sales", "Shares", "Dividend", "Costs", "Debt"]
    tables = [
        " ".join([name, *(f"{own} {rng.integers(1e8)}" for own in rng.permutation(headings))])
        for name in [*names, names[0]]
    ]
    project.add(pd.DataFrame({"id": [f"t{row}" for row in range(42)], "text": tables}))
    found = project.similar("t0", meaning="story", fold=False).set_index("id")
    assert found["match"].to_dict() == {
        own: "close" if own == "t41" else "loose" for own in found.index
    }
    assert len(found) == 10 and len(found["shared"]["t41"]) == 2
    assert "only the nearest" in project.similar("t1", meaning="story").attrs["remark"]


def test_words_that_came_after_the_training_are_found(project):
    texts = ["Zorblat fever spreads in Quenwick", "Bank shares fall as Quenwick closes", "Quenwick"]
    project.add(pd.DataFrame({"id": ["a", "b", "c"], "text": texts}))
    for meaning in ("kind", "story"):
        found = project.similar(text="Quenwick", meaning=meaning)
        assert set(found["id"]) == {"a", "b", "c"} and set(found["match"]) == {"close"}
        assert not found.attrs["note"] and bool(found.attrs["remark"]) == (meaning == "kind")
    assert set(project.similar("c")["id"]) == {"a", "b"}
    similar = project.answers().similar
    assert not similar.topic_of(similar.of_text("Quenwick"))


def test_one_word_in_common_makes_no_match_and_gives_no_topic(project):
    project.add(pd.DataFrame({"text": ["Cat bonds lift insurers", "Sofa maker's profit falls"]}))
    similar = project.answers().similar
    query = similar.of_text("My cat likes to sleep on the sofa")
    assert similar.matches(query).refusal == NO_MATCH and similar.matches(query).table.empty
    assert not similar.topic_of(query)
    assert set(similar.matches(query, "story", anyway=True).table["match"]) == {"loose"}
