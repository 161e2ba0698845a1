"""Similar articles, units, guesses and the map, through `Project`."""

import numpy as np
import pandas as pd
import pytest

from newsloom import NewsloomError
from newsloom.answers import tables
from newsloom.arrays import unit_rows

HOCKEY = (
    "The goalie stopped the puck in overtime, and the hockey playoffs went to a shootout on ice."
)


def test_the_top_ten_are_the_highest_cosines_of_the_exported_codes(trained):
    table = trained.table()
    codes = unit_rows(table.filter(like="code_").to_numpy())
    best = np.argsort(-(codes @ codes[7]))[1:11]
    found = trained.similar(table["id"][7])
    assert found["id"].tolist() == table["id"][best].tolist()
    assert np.allclose(found["score"], codes[best] @ codes[7], atol=1e-5)
    pasted = trained.similar(text=f"{table['title'][7]}\n{table['text'][7]}")
    assert pasted["id"].tolist() == [table["id"][7], *found["id"][:9]]


def test_each_meaning_finds_its_own_sort_of_neighbour(trained):
    table = trained.table().set_index("id")

    def agreement(meaning, column):
        found = {
            own: trained.similar(own, meaning=meaning, count=3)["id"] for own in table.index[:40]
        }
        return np.mean([table[column][ids] == table[column][own] for own, ids in found.items()])

    assert agreement("kind", "sector") > 0.9
    assert agreement("story", "company") > 0.5 > 5 * table["company"].value_counts(True).max()
    assert agreement("polarity", "guess") > max(0.85, agreement("kind", "guess"))


def test_filters_and_several_articles_as_one_query(trained):
    table, ids = trained.articles.set_index("id"), trained.ids[:2].tolist()
    found = trained.similar(
        ids, since="2025-06-01", until="2025-09-30", where={"sector": ["Banking"]}
    )
    assert len(found) == 10 and not set(ids) & set(found["id"])
    assert found["date"].between("2025-06-01", "2025-09-30").all()
    assert set(table["sector"][found["id"]]) == {"Banking"}
    assert trained.similar(ids[0], labelled=True)["label"].notna().all()


def test_another_subject_gets_no_match_and_a_short_query_does(trained):
    for text in (HOCKEY, "zzzz qqqq"):
        found = trained.similar(text=text)
        assert found.empty and found.attrs["note"].startswith("No close match")
    assert "goalie" in trained.similar(text=HOCKEY).attrs["unknown_words"]
    assert len(trained.similar(text="oil prices")) == 10


def test_mistakes_name_their_remedy(trained):
    for ask, message in (
        (lambda: trained.similar("nope"), "no article with the id 'nope'"),
        (lambda: trained.similar(text=" "), "Give some text"),
        (lambda: trained.similar(trained.ids[0], since="01/02/2025"), "2024-12-31"),
        (lambda: trained.units("rbm-9"), "rbm-3"),
        (lambda: trained.run(5), "no finished run 5"),
        (lambda: trained.map("colour"), "sector"),
    ):
        with pytest.raises(NewsloomError, match=message):
            ask()


def test_every_unit_has_a_distribution_over_words(trained):
    run = trained.run()
    for key in trained.answers().units.titles:
        layer = trained.answers().units.layer(key)
        chances, _ = layer.distributions(np.arange(layer.size))
        assert np.allclose(chances.sum(axis=1), 1, atol=1e-4) and (chances >= 0).all()
        raw = trained.units(key, raw=True)["probabilities"].tolist()
        assert np.allclose(raw, -np.sort(-chances)[:, :10], rtol=1e-4)
        assert np.allclose(layer.activations(3), layer.activate(run.model_counts)[:, 3], atol=1e-4)
        assert (layer.triggers(3)["effect"] > 0).all() and len(layer.triggers(3))


def test_a_units_name_shows_everywhere(project):
    project.name_unit(2, "  <b>Oil</b>\n")
    assert project.units()["name"][2] == "<b>Oil</b>"
    assert set(project.table().query("topic == 2")["topic_name"]) == {"<b>Oil</b>"}
    assert "2 · &lt;b&gt;Oil&lt;/b&gt;" in [trace.name for trace in project.map("topic").data]
    assert "2 · <b>Oil</b>" in set(project.polarity().units()["unit"])


def test_labels_are_kept_apart_from_guesses_and_can_be_undone(project):
    article = project.articles.query("label.isna()")["id"].iloc[0]
    project.set_labels({article: "Bullish"})
    project.set_labels({article: "negative"})
    for expected in ("negative", "positive"):
        assert project.table().set_index("id")["label"][article] == expected
        project.undo_label()
    row = project.table().set_index("id").loc[article]
    assert pd.isna(row["label"]) and row["guess"] in ("positive", "negative", "neutral")


def test_an_export_keeps_the_files_label_beside_the_analysts(project):
    article = project.articles.query("label == 'positive'")["id"].iloc[0]
    project.set_labels({article: "negative"})
    changed = project.table().dropna(subset="file_label")
    assert changed[["id", "label", "file_label"]].to_numpy().tolist() == [
        [article, "negative", "positive"]
    ]


def test_a_labelled_articles_probability_has_not_seen_its_label(project):
    """Random labels could be learned by heart, but not predicted."""
    labels = np.random.default_rng(0).choice(["positive", "negative"], 500)
    project.set_labels(dict(zip(project.ids, labels, strict=True)), "random")
    assert np.mean(project.table()["guess"] == labels) < 0.58
    assert "not yet clearly better" in project.answers().guessing.guesses().score.verdict()


def test_guesses_start_at_two_labels_and_scores_at_fifteen_fair_ones(project):
    project.read_again(1, label_column="")
    assert project.table()["guess"].isna().all()
    project.set_labels({project.ids[0]: "positive", project.ids[1]: "negative"})
    assert project.table()["guess"].notna().all() and project.polarity().accuracy().empty
    origins = []
    for step in range(36):
        offer = project.answers().label_queue.next()
        row, origin = offer.row, offer.origin
        assert pd.isna(project.articles["label"][row])
        project.set_labels({project.ids[row]: ("positive", "negative")[step % 2]}, origin)
        origins.append(origin)
    assert "chosen" in origins
    assert set(project.polarity().accuracy()["labels"]) == {origins.count("random")}


def test_a_selection_has_its_words_and_its_labels(project):
    run = project.run()
    banks = np.flatnonzero(run.articles["sector"] == "Banking")
    assert {"bank", "banks", "lender", "loan", "loans"} & set(
        tables.marking_words(run, banks)["word"]
    )
    assert tables.label_mix(project.answers(), banks)[["labelled", "guessed"]].sum(
        axis=None
    ) == len(banks)
