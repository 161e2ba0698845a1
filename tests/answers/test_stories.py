import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest

from newsloom import NewsloomError, Project
from newsloom.answers.stories import naming
from newsloom.cli import main

EVENT = [
    "Zorvath volcano erupts and buries Quellport harbour in ash",
    "Ash from Zorvath volcano closes Quellport harbour as lava flows",
    "Quellport evacuated while Zorvath volcano spews lava and ash",
    "Lava from Zorvath eruption reaches Quellport, volcano watchers say",
    "Villagers flee Zorvath volcano as ash blankets Quellport",
]


def eruption(day, titles):
    """Articles with hardly a word that the sample has."""
    texts = [f"{title}. Magma, pumice and tremors at the Zorvath crater." for title in titles]
    return pd.DataFrame({"title": titles, "text": texts, "date": day})


def story_of(project, word):
    table = project.table(codes=False)
    return int(table.loc[table["title"].str.contains(word), "story"].mode()[0])


def test_the_samples_stories_lead_and_peak_when_they_broke(trained):
    top = trained.stories().head(10)
    assert not top["routine"].any()
    spill = top[top["headline"].str.contains("Skerrow")].iloc[0]
    assert spill["first"] == pd.Timestamp("2025-04-08")
    assert spill["peak"] < pd.Timestamp("2025-04-20")
    assert spill["tone"] < 0
    assert "spill" in spill["name"]


def test_the_table_agrees_with_the_export(trained):
    stories, table = trained.stories().set_index("story"), trained.table(codes=False)
    told = table[table["story"] >= 0].groupby("story")
    assert stories["articles"].to_dict() == told.size().to_dict()
    assert stories["first"].to_dict() == told["date"].min().to_dict()
    assert stories["last"].to_dict() == told["date"].max().to_dict()
    assert stories["name"].to_dict() == told["story_name"].first().to_dict()
    assert stories["name"].is_unique and stories["articles"].min() >= 2
    assert set(table.loc[table["story"] < 0, "story_name"]) == {""}


def test_a_period_ranks_its_own_articles(trained):
    stories = trained.stories("2025-07-14", "2025-07-20")
    assert "Skyvarrow" in stories["name"][0] + stories["headline"][0]
    assert stories["peak"].between("2025-07-14", "2025-07-20").all()
    assert stories["articles"][0] < stories["total"][0]
    assert trained.stories("2031-01-01").empty


def test_what_is_stored_is_what_would_be_found(project):
    stored = project.stories()
    shutil.rmtree(project.run().derived)
    pd.testing.assert_frame_equal(Project(project.folder).stories(), stored)
    assert not project.run().derived.exists()


def test_new_words_start_a_story_that_keeps_its_number_and_name(project):
    before = project.table(codes=False)
    project.add(eruption("2026-01-05", EVENT[:3]))
    first = project.stories("2026-01-01").iloc[0]
    assert (first["articles"], first["story"]) == (3, before["story"].max() + 1)
    assert "Zorvath" in first["name"]

    project.add(eruption("2026-01-06", EVENT[3:]))
    project = Project(project.folder)
    second = project.stories("2026-01-01").iloc[0]
    assert (second["articles"], second["story"], second["name"]) == (5, *first[["story", "name"]])
    old = project.table(codes=False)[: len(before)][before["story"] >= 0]
    assert old[["story", "story_name"]].equals(
        before[before["story"] >= 0][["story", "story_name"]]
    )


def test_a_story_goes_with_its_articles(project):
    project.add(eruption("2026-01-05", EVENT[:3]).assign(id=["a", "b", "c"]))
    project.remove(ids=["a"])
    assert project.stories("2026-01-01")["articles"].tolist() == [2]
    project.remove(ids=["b"])
    assert project.stories("2026-01-01").empty
    assert not project.table(codes=False)["story_name"].str.contains("Zorvath").any()


def test_a_chronology_folds_copies_and_marks_the_first_report(project):
    days = ["2026-01-05", "2026-01-06", "2026-01-06", "2026-01-06", "2026-01-09", "2026-01-07"]
    project.add(eruption(days, [*EVENT, EVENT[0]]).assign(id=list("abcdef")))
    answers = project.answers()
    entries = answers.stories.chronology(story_of(project, "Zorvath")).entries
    ids = np.asarray(answers.run.ids)
    assert entries["day"].is_monotonic_increasing and len(entries) == 5
    assert (ids[entries.index[0]], ids[entries["copies"].iloc[0]].tolist()) == ("a", ["f"])
    assert [mark for mark in entries["mark"] if mark] == ["First report", "Peak", "Latest"]


def test_names_and_merges_can_be_undone_and_outlive_retraining(project):
    stories = project.answers().stories
    spill, strike = story_of(project, "Skerrow"), story_of(project, "Skyvarrow pilots")
    before = project.stories().set_index("story")
    stories.rename(strike, "  The *strike* ")
    stories.merge(spill, [strike])
    after = project.stories().set_index("story")
    assert after.loc[spill, "articles"] == before.loc[[spill, strike], "articles"].sum()
    assert (after.loc[spill, "name"], stories.current(strike)) == ("The *strike*", spill)
    stories.undo()
    assert project.stories().set_index("story").loc[strike, "name"] == "The *strike*"
    stories.rename(strike, "")
    assert project.stories().set_index("story").equals(before)
    assert "strike" not in project.edits.version("stories")

    stories.rename(spill, "The spill")
    project.train(n_topics=8, layer_sizes=(64, 100), seed=1)
    assert project.answers().stories.names[story_of(project, "Skerrow")] == "The spill"
    with pytest.raises(NewsloomError, match="no story 99999"):
        stories.rename(99999, "Nothing")


def test_the_command_prints_iso_days(trained, capsys):
    assert main(["stories", str(trained.folder), "--since", "2025-04-01", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    wanted = ["story", "name", "headline", "articles", "first", "peak", "last", "tone"]
    assert list(printed[0])[:8] == wanted
    assert [own["story"] for own in printed] == trained.stories("2025-04-01")["story"].tolist()
    assert all(len(own["peak"]) == 10 and own["peak"] >= "2025-04-01" for own in printed)
    assert main(["stories", str(trained.folder), "--count", "2"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 6
    assert main(["stories", str(trained.folder), "--since", "yesterday"]) == 1


def test_taking_back_an_import_frees_the_article_that_it_drew_into_a_story(project):
    project.add(eruption("2026-01-05", EVENT[:1]))
    before = project.table(codes=False)
    project.add(eruption("2026-01-06", EVENT[1:]))
    assert project.stories("2026-01-01")["articles"].tolist() == [5]
    twin = Project.unpack(io.BytesIO(project.packed()), project.folder.parent / "twin")
    pd.testing.assert_frame_equal(twin.stories(), project.stories())
    project.remove(import_number=3)
    pd.testing.assert_frame_equal(project.table(codes=False), before)


def test_a_story_that_outgrows_its_name_is_named_anew(project):
    project.add(eruption("2026-01-05", EVENT[:3]))
    story = story_of(project, "Zorvath")
    first = project.answers().stories.names[story]
    project.add(eruption("2026-01-05", EVENT[3:]))
    assert project.answers().stories.names[story] == first
    rng, words = np.random.default_rng(0), " ".join(EVENT).lower().split()
    titles = [f"The Brindle Bay: {', '.join(rng.permutation(words)[:12])}" for _ in range(30)]
    project.add(eruption("2026-01-06", titles))
    assert story_of(project, "Brindle") == story
    assert "Brindle" in project.answers().stories.names[story]


def test_stories_that_are_named_in_turns_get_names_of_their_own(project, monkeypatch):
    monkeypatch.setattr(naming, "_READ_TOGETHER", 60)
    shutil.rmtree(project.run().derived)
    again = Project(project.folder)
    names = again.answers().stories.names
    assert names.is_unique and "spill" in names[story_of(again, "Skerrow")]


def test_the_first_pages_need_no_counts(trained):
    answers = Project(trained.folder).answers()
    assert len(answers.stories.names) and len(answers.entities.table())
    assert answers.tone.words.reading.leans.any() and "counts" not in vars(answers.run)


def test_some_rows_of_the_counts_are_read_by_themselves(project):
    project.add(eruption("2026-01-05", EVENT))
    project.remove(ids=[project.ids[3]])
    whole, run = project.run().counts, Project(project.folder).run()
    for rows in (np.random.default_rng(0).integers(len(run), size=900), np.empty(0, int)):
        assert np.array_equal(run.counts_of(rows).toarray(), whole[rows].toarray())
    assert "counts" not in vars(run)


def test_a_damaged_file_of_stories_is_found_anew(project):
    before = project.stories()
    (project.run().derived / "stories.parquet").write_bytes(b"PAR1")
    pd.testing.assert_frame_equal(Project(project.folder).stories(), before)


@pytest.mark.parametrize(
    ("company", "phrases", "name"),
    [
        ("青禾网", ["禾网", "冻结"], ["青禾网", "冻结"]),
        ("Orva", ["strike", "Orva Mills"], ["Orva Mills", "strike"]),
        (None, ["strike"], ["strike"]),
    ],
)
def test_a_companys_story_is_named_after_it(company, phrases, name):
    assert naming._led_by(company, phrases) == name
