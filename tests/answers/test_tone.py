"""Tone with no labels, the analyst's words and labels, through `Project`."""

import numpy as np
import pandas as pd
import pytest

from newsloom import NewsloomError, Project
from newsloom.analysis import guessing
from newsloom.answers import guesses
from newsloom.corpus.articles import full_texts
from newsloom.runs import tone_table
from newsloom.text.tone.reader import MOST_READ, ToneReader


@pytest.fixture
def unlabelled(project):
    project.read_again(1, label_column="")
    return project


def test_every_article_has_a_tone_that_agrees_with_labels_it_never_saw(unlabelled, news):
    table = unlabelled.table(codes=False)
    assert table["tone"].between(-1, 1).all() and table["guess"].isna().all()
    assert set(table["polarity"]) == {"positive", "negative", "neutral"}
    polar = news["label"].isin(["positive", "negative"])
    assert np.mean((table["tone"] > 0)[polar] == (news["label"] == "positive")[polar]) > 0.85
    assert "unchecked" in unlabelled.answers().tone.note()


def test_a_label_sets_the_polarity_and_the_side_of_the_tone(unlabelled):
    tone = unlabelled.answers().tone
    before, row = tone.values, int(tone.values.argmax())
    unlabelled.set_labels({unlabelled.ids[row]: "negative"})
    assert (tone.polarity[row], tone.guessed[row]) == ("negative", False) and tone.values[row] < 0
    assert np.array_equal(np.delete(tone.values, row), np.delete(before, row))


def test_polarity_is_the_label_or_else_the_guess(trained):
    table = trained.table(codes=False)
    assert table["polarity"].equals(table["label"].fillna(table["guess"]).rename("polarity"))


def test_a_large_project_reads_its_word_pairs_in_blocks_to_the_same_effect(trained, monkeypatch):
    held = trained.tone().values
    monkeypatch.setattr(guesses, "_MOST_HELD", trained.articles["text"].str.len().sum() // 2)
    monkeypatch.setattr(guesses, "in_runs", lambda rows: np.array_split(rows, 7))
    answers = Project(trained.folder).answers()
    assert np.corrcoef(answers.tone.values, held)[0, 1] > 0.999
    assert "_held_features" not in vars(answers.guessing)


def test_a_pasted_text_gets_the_tone_of_the_same_article(trained):
    tone = trained.answers().tone
    rows = np.flatnonzero(tone.guessed)[:20]
    texts = full_texts(trained.articles.iloc[rows])
    assert np.allclose(tone.of_texts(texts), tone.values[rows], atol=1e-4)


def test_added_articles_get_a_tone_and_leave_the_others_alone(unlabelled):
    before = unlabelled.answers().tone.values
    unlabelled.add(pd.DataFrame({"text": ["Shares collapse after a fraud", "Profit soars"]}))
    after = unlabelled.answers().tone.values
    assert np.allclose(after[:-2], before, atol=1e-5) and after[-2] < -0.5 < 0.5 < after[-1]


def test_stored_tones_are_not_read_again_and_an_edit_reads_only_its_articles(
    unlabelled, monkeypatch
):
    read, original = [], ToneReader.read_all
    monkeypatch.setattr(ToneReader, "read_all", lambda *own: read.extend(own[1]) or original(*own))
    tone = Project(unlabelled.folder).answers().tone
    assert len(tone.values) == 500 and not read
    tone.words.set("lawsuit", "positive")
    assert len(tone.values) == 500 and all("lawsuit" in text.lower() for text in read)


def test_reading_some_again_equals_reading_all_again(unlabelled):
    texts = ["Prices FELL", "ＦＲＯＢ-widgets", "Frob  widget", "虧損擴大", "일시 해고", "It can’t"]
    unlabelled.add(pd.DataFrame({"text": texts}))
    words = unlabelled.answers().tone.words
    before = words.reading.table["tone"][-len(texts) :]
    for word in ("fall", "frob widget", "亏损", "일시 해고", "can't", "cut", "a+b (c"):
        words.set(word, "positive")
    whole = tone_table.tone_table(words.reader, unlabelled.articles)
    assert words.reading.table.equals(whole)
    assert (whole["tone"][-len(texts) :] != before).all()


def test_a_word_can_be_flipped_silenced_and_undone_and_outlives_the_project_object(unlabelled):
    tone = unlabelled.answers().tone

    def cut():
        return Project(unlabelled.folder).answers().tone.of_texts(["They are cutting again"])[0]

    start = cut()
    assert tone.words.set("Cuts", "flipped") == "cut" and start < -0.3 < 0.3 < cut()
    tone.words.set("cut", "silent")
    assert abs(cut()) < 0.15
    tone.words.undo()
    assert tone.words.own == {"cut": "positive"}
    tone.words.set("cutting", None)
    assert cut() == start
    for word, change in (("", "positive"), ("12", "silent"), ("zzz", "flipped"), ("cut", "x")):
        with pytest.raises(NewsloomError):
            tone.words.set(word, change)


def test_an_article_shows_its_words_and_each_clause_has_a_tone(unlabelled):
    text = "Acme soars while Bolt slumps. " + "So it was. " * 300
    unlabelled.add(pd.DataFrame({"text": [text, "Nothing to add"]}))
    tone = unlabelled.answers().tone
    listed = tone.words.of_article(500).query("source == 'lists'")
    assert dict(zip(listed["words"], listed["lean"] > 0, strict=True)) == {
        "soars": True,
        "slumps": False,
    }
    found = tone.words.at(np.full(4, 500), np.array([0, text.index("Bolt"), 100, MOST_READ]))
    assert np.array_equal(np.sign(found), [1, -1, 0, np.nan], equal_nan=True)


def test_same_polarity_needs_no_labels(unlabelled):
    polarity = unlabelled.answers().tone.polarity
    for text, wanted in (("The bank's profit soared", "positive"), ("Profit plunged", "negative")):
        found = unlabelled.similar(text=text, meaning="polarity")
        assert len(found) and (polarity[unlabelled.rows_of(found["id"].tolist())] == wanted).all()


def test_shares_over_time_agree_with_the_download_which_has_every_copy(project, news):
    project.add(news[["title", "text", "date"]][:30].assign(date="2025-06-02"))
    findings = project.polarity(kind="polarity")
    download, shares = findings.guesses(), findings.over_time()
    assert len(download) == 530 and download["copy_of"].count() >= 30
    counted = download[download["copy_of"].isna()]
    for period, own in shares.dropna().groupby("period"):
        later = shares["period"][shares["period"] > period].min()
        inside = counted[(counted["date"] >= period) & ~(counted["date"] >= later)]
        truth = inside["polarity"].value_counts(normalize=True).reindex(own["kind"], fill_value=0)
        assert np.allclose(own["share"], truth)


def test_a_click_and_the_tone_wait_for_no_guess_that_they_do_not_show(project, news, monkeypatch):
    project.set_labels(dict(zip(project.ids[:200], news["sector"], strict=False)))
    answers = project.answers()
    monkeypatch.setattr(guessing, "Ridge", None)
    monkeypatch.setattr(guessing, "out_of_fold", None)
    assert answers.tone.polarity.notna().all()
    monkeypatch.setattr(guessing, "LinearModel", None)
    for _ in range(4):
        answers.label_queue.give(answers.label_queue.next(), "neutral")
    assert "_model" not in vars(answers.guessing.guesses("polarity"))
    assert "_taught" not in vars(answers.guessing.guesses("category"))


def test_without_lists_the_labels_alone_serve(tmp_path):
    rng, verbs = np.random.default_rng(0), {"steigt": "positive", "sinkt": "negative"}
    things = ["Umsatz", "Gewinn", "Kurs", "Absatz", "Export", "Preis", "Markt", "Wert"]
    said = rng.choice(list(verbs), 60)
    texts = [
        f"Der {' und der '.join(rng.choice(things, 3))} {verb} in diesem Jahr" for verb in said
    ]
    project = Project.create(tmp_path / "de")
    project.add(pd.DataFrame({"text": texts}))
    project.train(layer_sizes=(16, 8), n_topics=2)
    tone = project.answers().tone
    assert not tone.available and "no tone word lists" in tone.note() and not tone.values.any()
    assert project.table()["polarity"].isna().all()
    with pytest.raises(NewsloomError, match="German"):
        project.similar(project.ids[0], meaning="polarity")
    project.set_labels({project.ids[row]: verbs[said[row]] for row in range(20)})
    assert np.mean(tone.polarity[20:] == [verbs[verb] for verb in said[20:]]) > 0.9
