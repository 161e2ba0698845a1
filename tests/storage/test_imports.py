"""Every mistake in adding articles can be undone, and labels follow their articles."""

import unicodedata

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom import NewsloomError, Project
from newsloom.corpus.sources import Upload
from newsloom.storage import table as stored_table

NO_IDS = """note,story,day
Filed by the night desk,The mill in the valley opens again,01/02/2024
Filed by the day desk,The port shuts for a week of storms,03/04/2024
Filed by the night desk,Oil gains for a third day running,05/06/2024
"""
MONDAY = "id,text\n1,The mill opens again\n2,The port shuts today\n"
TUESDAY = "id,text\n1,Oil gains once more\n2,Rates are held today\n"


def csv(content, name="news.csv", encoding="utf-8"):
    return Upload(name, content.encode(encoding))


def labels(project):
    return project.articles.dropna(subset="label").set_index("text")["label"].to_dict()


@pytest.fixture
def desk(tmp_path):
    return Project.create(tmp_path / "desk")


@pytest.mark.parametrize("way", ["read again", "add again", "remove and add", "packed"])
def test_labels_follow_a_corrected_column_in_a_file_with_no_ids(desk, tmp_path, way):
    desk.add(csv(NO_IDS), text_column="note", title_column="")
    desk.set_labels({desk.ids[1]: "negative", desk.ids[2]: "positive"})
    if way == "packed":  # It has the rows, but not the file.
        desk.pack(tmp_path / "desk.newsloom")
        desk = Project.unpack(tmp_path / "desk.newsloom", tmp_path / "twin")
    if way == "remove and add":
        desk.remove(import_number=1)
    if "add" in way:
        desk.add(csv(NO_IDS), text_column="story", title_column="")
    else:
        desk.read_again(1, text_column="story")
    assert labels(desk) == {
        "The port shuts for a week of storms": "negative",
        "Oil gains for a third day running": "positive",
    }
    fresh = Project.create(tmp_path / "fresh")
    fresh.add(csv(NO_IDS), text_column="story", title_column="")
    assert desk.ids.equals(fresh.ids) and desk.articles["note"].equals(fresh.articles["note"])
    assert desk.imports()["articles"].tolist() == [3]


def test_an_import_is_read_again_with_another_encoding_or_date_order_after_its_file_is_gone(
    desk, tmp_path
):
    (file := tmp_path / "news.csv").write_bytes(
        "text,date\nЗавод снова открылся в долине,01/02/2024\n".encode("cp1251")
    )
    desk.add(file, encoding="cp1252", date_order="mdy")
    desk.set_labels({desk.ids[0]: "positive"})
    file.unlink()
    desk.read_again(1, encoding="cp1251")
    desk.read_again(1, date_order="dmy")
    assert labels(desk) == {"Завод снова открылся в долине": "positive"}
    assert desk.articles["date"].tolist() == [pd.Timestamp("2024-02-01")]
    assert len(list(desk.folder.glob("imports/*"))) == 1


def test_labels_do_not_follow_a_row_number_once_the_file_is_cut_another_way(desk):
    desk.add(csv("The mill opens.\nThe port shuts.\n", "a.txt"), txt_mode="lines")
    desk.set_labels({desk.ids[0]: "positive"})
    desk.read_again(1, txt_mode="article")
    assert len(desk.ids) == 1 and labels(desk) == {}


def test_a_failed_reading_changes_nothing(desk):
    desk.add(csv(MONDAY))
    before = desk.articles
    for options in ({"text_column": "nope"}, {"colour": "red"}):
        with pytest.raises(NewsloomError, match=r"nope|colour"):
            desk.read_again(1, **options)
    pd.testing.assert_frame_equal(Project(desk.folder).articles, before)


def test_the_same_file_again_adds_none_and_keeps_what_was_said_about_it(desk):
    desk.add(csv(NO_IDS), text_column="note", title_column="")
    before = desk.articles
    outcome = desk.add(csv(NO_IDS, "copy.csv"))
    assert (outcome.added, outcome.already_there, outcome.lines()[0]) == (0, 3, "None added.")
    assert desk.imports()["summary"].tolist() == ["news.csv: 3 articles", "copy.csv: None added"]
    pd.testing.assert_frame_equal(desk.articles, before)


def test_an_article_stays_while_any_import_holds_it_and_keeps_its_id(desk):
    desk.add(csv(MONDAY))
    desk.add(csv("id,text\n1,Oil gains once more\n2,The port shuts today\n"))
    desk.set_labels({"2": "negative", "1~2": "positive"})
    assert desk.remove(import_number=1)["id"].tolist() == ["1"]
    assert desk.articles.set_index("id")["label"].to_dict() == {"1~2": "positive", "2": "negative"}
    desk.restore(import_number=1)
    assert desk.ids.tolist() == ["1", "2", "1~2"] and len(labels(desk)) == 2


def test_labels_of_a_removed_import_never_land_on_other_articles_with_its_ids(desk):
    desk.add(csv(MONDAY))
    desk.set_labels({"1": "positive"})
    desk.remove(import_number=1)
    desk.add(csv(TUESDAY))
    assert desk.ids.tolist() == ["1", "2"] and labels(desk) == {}
    desk.add(csv(MONDAY + "3,A line that was missing\n"))
    assert labels(desk) == {"The mill opens again": "positive"}


def test_articles_that_turn_out_to_be_one_share_their_labels(desk):
    desk.add(csv(NO_IDS), text_column="note", title_column="")
    desk.add(csv("story\nOil gains for a third day running\n"))
    desk.set_labels({desk.ids[3]: "positive"})
    desk.read_again(1, text_column="story")
    assert len(desk.ids) == 3 and labels(desk) == {"Oil gains for a third day running": "positive"}


def test_a_corrected_text_replaces_the_old_one_or_stands_beside_it(desk):
    desk.add(csv(MONDAY))
    desk.set_labels({"1": "positive"})
    assert desk.add(csv("id,text\n1,The mill opens on Friday\n")).renamed == {"1": "1~2"}
    assert desk.read_again(2, replace=True).replaced == 1
    assert desk.ids.tolist() == ["1", "2"] and labels(desk) == {
        "The mill opens on Friday": "positive"
    }
    assert desk.add(csv(MONDAY + "3,Gas falls again\n")).added == 1  # The old text stays replaced.
    typed = desk.correct("1", "The mill opens on Monday", "Mill")
    assert desk.articles.loc[0, ["title", "label", "source"]].tolist() == [
        "Mill",
        "positive",
        "news.csv",
    ]
    desk.remove(import_number=typed)
    desk.remove(import_number=2)
    assert labels(desk) == {"The mill opens again": "positive"}


def test_a_removed_article_stays_removed_until_it_is_restored(desk):
    desk.add(csv(MONDAY))
    desk.set_labels({"1": "positive"})
    desk.remove("1")
    assert desk.add(csv(MONDAY + "3,Gas falls again\n")).still_removed == 1
    assert desk.ids.tolist() == ["2", "3"] and desk.undo_label() is None
    assert desk.removed_articles()["start"].tolist() == ["The mill opens again"]
    desk.restore(["1"])
    assert desk.ids.tolist() == ["1", "2", "3"] and len(labels(desk)) == 1
    for mistake, message in (
        (lambda: desk.remove(["2", "9"]), "no article with the id '9'"),
        (lambda: desk.remove(import_number=9), "no import 9"),
        (lambda: desk.remove(1), "import_number=1"),
        (lambda: desk.remove(), "either"),
        (lambda: desk.restore("2"), "No removed article"),
    ):
        with pytest.raises(NewsloomError, match=message):
            mistake()
    assert len(desk.ids) == 3


def survey(month, marks):
    rows = "".join(f"Comment {n} of {month} on trade,{mark}\n" for n, mark in enumerate(marks))
    return csv(f"text,label\n{rows}", f"{month}.csv")


def test_meanings_belong_to_the_project(desk):
    desk.add(survey("May", "◎▲□"), label_map={"◎": "positive"})
    desk.set_meanings({"▲": "Bearish", "□": ""})
    assert not desk.add(survey("June", "◎▲□")).report.questions
    desk.add(survey("May", "◎▲□"))
    assert desk.articles["label"].fillna("").tolist() == ["positive", "negative", ""] * 2
    assert desk.articles["original_label"].tolist() == list("◎▲□") * 2
    assert desk.marks()["meaning"].tolist() == ["positive", "negative", ""]
    desk.undo_meanings()
    assert desk.articles["category_label"].dropna().tolist() == list("▲□") * 2


def test_a_file_s_own_meanings_do_not_change_another_s_or_swallow_its_subjects(desk):
    desk.add(survey("May", "01"), label_map={"0": "negative", "1": "positive"})
    desk.add(survey("June", "012"), label_map={"0": "negative", "2": "positive", "*": "neutral"})
    desk.add(survey("July", ["sport"]))
    assert [own[:3] for own in desk.articles["label"]] == ["neg", "pos", "neg", "neu", "pos", "spo"]


def test_a_corrected_label_column_leaves_no_trace_of_the_old(desk):
    file = csv("text,stars,desk\nThe mill opens again,1,trade\nThe port shuts today,5,ships\n")
    desk.add(file, label_column="stars", label_map={"5": "positive", "*": "negative"})
    desk.add(file, label_column="desk")
    assert desk.marks()[["mark", "meaning"]].to_numpy().tolist() == [["trade"] * 2, ["ships"] * 2]


def test_a_file_of_labels_asks_which_import_and_can_be_undone(desk):
    desk.add(csv(MONDAY))
    desk.add(csv(TUESDAY))
    given = csv("id,label\n1,positive\n7,negative\n", "labels.csv")
    assert desk.imports_fitting(given) == [1, 2]
    with pytest.raises(NewsloomError, match="which import"):
        desk.add_labels(given)
    outcome = desk.add_labels(given, 2)
    assert labels(desk) == {"Oil gains once more": "positive"} and "7" in outcome.report.notes[1]
    desk.remove(import_number=outcome.number)
    desk.add_labels(csv("id,label\n1,neutral\n2~2,negative\n"))  # the ids of an export
    assert labels(desk) == {"The mill opens again": "neutral", "Rates are held today": "negative"}


def test_invented_articles_are_marked_and_only_they(desk):
    desk.add(csv(MONDAY))
    assert not desk.synthetic and "invented" not in desk.articles
    Project.sample(desk.folder), Project.sample(desk.folder)
    assert desk.articles["invented"].notna().tolist() == [False] * 2 + [True] * 2000
    assert desk.invented_note.startswith("2,000 of these 2,002")
    desk.remove(import_number=2)
    assert not desk.invented_note


def test_adding_a_file_does_not_load_the_history(project, news, monkeypatch):
    monkeypatch.setattr(stored_table.ArticleTable, "__init__", None)
    outcome = project.add(news[:5].assign(id=list("abcde"), text=news["text"][:5] + " More soon."))
    assert outcome.added == 5 and (project.folder / "runs/1/results-500").is_dir()


ROWS = st.lists(
    st.tuples(
        st.sampled_from(["1", "2", "1~2", ""]),
        st.sampled_from(["Mill opens", "Port shuts"]),
        st.sampled_from(["", "2024-01-01", "2024-01-02"]),
        st.sampled_from(["", "positive", "ships"]),
    ),
    min_size=1,
    max_size=4,
)


@settings(max_examples=12)
@given(st.lists(ROWS, min_size=2, max_size=3, unique_by=str), st.booleans())
def test_removing_the_last_import_undoes_it_and_restoring_any_redoes_it(
    tmp_path_factory, files, replace
):
    desk, states = Project.create(tmp_path_factory.mktemp("desk")), []
    for rows in files:
        content = "id,text,date,label\n" + "\n".join(map(",".join, rows))
        columns = {f"{part}_column": part for part in ("id", "text", "date", "label")}
        desk.add(csv(content), replace=replace, **columns)
        assert desk.ids.is_unique
        desk.set_labels({desk.ids[0]: "neutral"})
        states.append(desk.articles)
    desk.remove(import_number=len(files))
    pd.testing.assert_frame_equal(desk.articles, states[-2])
    desk.restore(import_number=len(files))
    desk.remove(import_number=1)
    desk.restore(import_number=1)
    desk.read_again(1)
    pd.testing.assert_frame_equal(desk.articles, states[-1])


def test_a_text_with_other_spaces_or_accents_is_a_copy(project, news):
    text = f"Nestlé and the café chain. {news['text'][0]}"
    spellings = [text, text.replace(" ", "\xa0"), unicodedata.normalize("NFD", text)]
    for own in spellings:
        project.add(pd.DataFrame({"text": [own]}))
    assert project.run().copy_of[-3:].tolist() == [project.run().copy_of[-3]] * 3
