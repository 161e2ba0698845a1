"""The topics that every page sees: their names, the analyst's edits, and articles that fit none."""

import numpy as np
import pandas as pd
import pytest

from newsloom import NewsloomError, Project

SMALL = {"layer_sizes": (128, 64, 100)}
HOCKEY = (
    "goalie puck overtime playoff penalty skate rink slapshot hockey faceoff referee zamboni "
    "winger defenceman icing"
)


def of_sector(project, sector):
    """The topic that holds most of a sector's articles."""
    table = project.table(codes=False)
    return int(table["topic"][table["sector"] == sector].mode()[0])


def hockey(count):
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(HOCKEY.split(), 25)) + " company said" for _ in range(count)]
    return pd.DataFrame({"text": texts, "id": [f"hockey-{n}" for n in range(count)]})


def test_a_topic_has_one_name_and_a_headline_of_its_own(trained):
    topics, table = trained.answers().topics, trained.table(codes=False)
    assert table["topic_name"].tolist() == [topics.names[number] for number in table["topic"]]
    assert trained.units()["name"].tolist() == topics.names == topics.table()["name"].tolist()
    assert len(set(topics.names)) == 8
    assert topics.numbers[topics.typical_rows].tolist() == list(range(8))
    company = table["company"].dropna().iloc[0].split()[0]
    assert company.istitle() and company in trained.run().words


def test_each_edit_moves_only_its_own_articles_and_can_be_undone(project):
    topics = project.answers().topics
    before, names = topics.numbers.copy(), topics.names

    assert topics.edit.merge([5, 2]) == 2
    np.testing.assert_array_equal(topics.numbers, np.array([0, 1, 2, 3, 4, 2, 5, 6])[before])
    assert topics.names[5:] == names[6:] and len(project.units()) == 7

    # Splitting what was just merged finds the two again.
    assert topics.edit.split(2) == 7
    parts = pd.crosstab(before, topics.numbers).loc[[2, 5], [2, 7]]
    assert (parts.max(axis=1) > 0.9 * parts.sum(axis=1)).all() and parts.idxmax(axis=1).is_unique
    assert np.allclose(project.answers().units.topics.model.word_probabilities.sum(axis=1), 1)

    topics.edit.hide(0)
    exported = Project(project.folder).table(codes=False)
    assert (exported["topic"] == -1).tolist() == (before == 0).tolist()
    assert exported["topic_name"][before == 0].isna().all()
    assert topics.edit.history()["what"].str.split().str[0].tolist() == ["Merged", "Split", "Hid"]

    for _ in range(3):
        topics.edit.undo()
    assert np.array_equal(topics.numbers, before) and topics.names == names


def test_a_topic_starts_from_words_or_from_articles(project):
    topics, table = project.answers().topics, project.table(codes=False)
    holds = (table["title"] + table["text"]).str.contains("Skerrow").to_numpy()
    new = topics.edit.start_from_words("Skerrow", "The spill")
    joined = topics.numbers == new
    assert topics.names[new] == "The spill"
    assert (joined & holds).sum() > 0.8 * max(joined.sum(), holds.sum())
    text = project.answers().similar.of_text(table["text"][holds].iloc[0])
    assert topics.of_counts(text.counts).tolist() == [new]

    chosen = (table["company"] == table["company"].mode()[0]).to_numpy()
    new = topics.edit.start_from_articles(chosen)
    assert (topics.numbers[chosen] == new).all() and topics.sizes.sum() == len(topics.run.distinct)


def test_mistakes_are_refused_and_change_nothing(project):
    topics, size = project.answers().topics, len(project.ids)
    for mistake, message in (
        (lambda edit: edit.merge([1, 1]), "two or more"),
        (lambda edit: edit.hide(8), "no Topic 8"),
        (lambda edit: edit.split(-1), "no Topic -1"),
        (lambda edit: edit.start_from_words("zamboni the"), "No article holds"),
        (lambda edit: edit.start_from_articles(np.zeros(size, bool)), "Choose some"),
        (lambda edit: edit.start_from_articles(np.ones(size, bool)), "Choose fewer"),
        (lambda edit: edit.undo(), "no such edit"),
    ):
        with pytest.raises(NewsloomError, match=message):
            mistake(topics.edit)
    assert topics.edit.history().empty


def test_misfits_get_no_topic_until_a_new_run_which_keeps_the_edits(project):
    edit = project.answers().topics.edit
    edit.rename(of_sector(project, "Airlines"), "Flying")
    edit.merge([of_sector(project, "Banking"), of_sector(project, "Carmakers")])
    edit.hide(of_sector(project, "Energy"))
    assert project.answers().topics.staleness() is None

    project.add(hockey(40))
    topics = project.answers().topics
    assert (topics.numbers[-40:] == -1).all() and topics.run.known[-40:].all()
    assert str(topics.staleness()).startswith("40 of the 40 articles added")
    assert topics.of_counts(project.answers().similar.of_text(HOCKEY).counts).tolist() == [-1]

    project.train(seed=1, n_topics=9, **SMALL)
    topics = project.answers().topics
    assert topics.staleness() is None and len(set(topics.numbers[-40:]) - {-1}) == 1
    assert topics.names[of_sector(project, "Airlines")] == "Flying"
    assert of_sector(project, "Banking") == of_sector(project, "Carmakers")
    assert of_sector(project, "Energy") == -1 and topics.edit.history()["applies"].all()


def test_a_new_subject_told_partly_in_old_words_gets_no_topic(project, news):
    """One such article passes as an airline's. Many that share their new words do not."""
    airlines = news["text"][news["sector"] == "Airlines"].tolist()
    rng = np.random.default_rng(0)
    words = [rng.choice(" ".join(airlines).split(), 60).tolist() for _ in range(30)]
    texts = [" ".join([*own, *rng.choice(HOCKEY.split(), 8, replace=False)]) for own in words]
    project.add(pd.DataFrame({"text": texts[:1]}))
    assert project.answers().topics.numbers[-1] == of_sector(project, "Airlines")
    project.add(pd.DataFrame({"text": texts[1:]}))
    topics = project.answers().topics
    assert np.mean(topics.numbers[-30:] == -1) > 0.9 and topics.staleness()
    assert topics.of_counts(project.answers().similar.of_text(texts[0]).counts).tolist() == [-1]


def test_more_of_the_same_news_is_placed_and_renames_nothing(project, news):
    from newsloom.corpus.sample import sample_records

    names = project.answers().topics.names
    project.add(pd.DataFrame(sample_records(200, seed=7)).drop(columns="id"))
    topics = project.answers().topics
    assert np.mean(topics.numbers[len(news) :] >= 0) > 0.95
    assert topics.staleness() is None and topics.names == names


def test_a_name_from_the_first_release_carries_over_too(project):
    project.edits.name_unit(1, "topics", of_sector(project, "Airlines"), "Flying")
    project.train(seed=1, n_topics=8, **SMALL)
    for run in (1, 2):
        assert [*project.answers(run).topics.given.values()] == ["Flying"]
    assert project.answers().topics.names[of_sector(project, "Airlines")] == "Flying"
