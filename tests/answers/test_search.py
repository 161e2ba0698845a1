import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsloom import NewsloomError, Project
from newsloom.cli import main

ARTICLES = [
    ("Ford lifts output", "Ford's plants can afford more shifts.", "1987-04-01", "Fox News", "7"),
    ("Oil in April", "Wall\nStreet won't back Texaco's merger.", "1987-04-30", "Fox", "12"),
    ("Street by the wall", "Pennzoil merged, and won 1,200 mln.", "1987-05-01", "NPR", "3"),
    ("Nestlé and S&P", "An emergency: 200 jobs, 3.5 pct of U.S. staff.", "1988-01-01", "NPR", ""),
    (
        "景気",
        "３か月前と比べ、ＧｏＴｏではなくＧｏ　Ｔｏで京都の客が増えた。",
        "1988-02-01",
        "日経",
        "",
    ),
    (
        "天気",
        "13か月ぶりに東京都で新型コロナウイルスが広がり、ﾀｲﾔが売れた。",
        "1988-02-02",
        "日経",
        "",
    ),
    ("증시", "삼성전자가 인도네시아에서 올랐다.", "1988-02-03", "연합", ""),
    ("公告", "京天利股东拟减持中国银行的股份。", "1988-02-04", "新华", ""),
]


def _filled(folder):
    table = pd.DataFrame(ARTICLES, columns=["title", "text", "date", "News outlet", "reach"])
    project = Project.create(folder)
    project.add(table.assign(id=[f"https://a.example/{row}" for row in range(len(table))]))
    return project


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return _filled(tmp_path_factory.mktemp("search"))


def rows(project, query):
    return np.flatnonzero(project.finder.matching(query)).tolist()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("ford", [0]), ("RIL", []), ("ＦＯＲＤ", [0]), ("nestle", [3]), ("texaco", [1]),
        ("wall street", [1, 2]), ('"wall street"', [1]), ("“wall street”", [1]),
        ('"output ford"', []), ("texaco OR pennzoil", [1, 2]), ("texaco or pennzoil", [1, 2]),
        ("wall NOT texaco", [2]), ("wall -texaco", [2]), ("wall AND NOT (oil OR ford)", [2]),
        ("merg*", [1, 2]), ('"wall str*"', [1]), ("won", [2]), ("won't", [1]), ("200", [3]),
        ("1200", [2]), ("5", []), ("3.5", [3]), ("S&P", [3]), ("U.S.", [3]), ("title:wall", [2]),
        ("title:(oil OR ford)", [0, 1]), ("text:oil", []), ("news_outlet:fox", [0, 1]),
        ('"News outlet"=fox', [1]), ("reach>=7", [0, 1]), ("date:1987-04", [0, 1]),
        ("date:1987-04-30..1987", [1, 2]), ("date:..1987-04-01", [0]),
        ("date>1987", [3, 4, 5, 6, 7]),
        ("until:1987-04 since:1987-04-02", [1]), ("https://a.example/2", [2]),
        ("3か月", [4]), ("Go To", [4]), ('"go to"', [4]), ("京都", [4]), ("*京都", [4, 5]),
        ("コロナ", [5]), ("タイヤ", [5]), ("タイ", []), ("タイ*", [5]), ("「京都の客」", [4]),
        ("삼성", [6]), ("삼성전자", [6]), ("인도", []), ("京天利", [7]),
        ("银行 减持", [7]), ("国银", []),
    ],
)  # fmt: skip
def test_a_query_finds_just_its_articles(small, query, expected):
    assert rows(small, query) == expected


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ('"wall street', "not closed"), ("(oil", "not closed"), ("oil)", "never opened"),
        ("oil OR", "missing"), ("AND oil", "missing"), ("()", "missing"), ("*", "no letters"),
        ("*ford", "at the end"), ("wom?n", "means nothing"), ("oil NEAR gas", "no NEAR"),
        ("oil w/5 gas", "no w/5"), ("oil OR gas tax", "two things"), ("not guilty", "capitals"),
        ("-5", "NOT 5"), ("author:smith", "no column"), ("date:april", "not a date"),
        ("date:1987-02-30", "not a date"), ("date:1988..1987", "Swap"), ("reach>many", "numbers"),
        ("(" * 99 + "a" + ")" * 99, "too many"), ("a " * 3000, "characters long"),
    ],
)  # fmt: skip
def test_a_faulty_query_gets_a_message(small, query, says):
    with pytest.raises(NewsloomError, match=says):
        small.finder.matching(query)


@given(
    st.lists(st.sampled_from([*"\"()*:-=.\0'^{}+ ", "OR", "NOT", "a", "京", "title", "date", "1"]))
)
def test_any_typing_gives_a_count_or_a_message(small, pieces):
    try:
        assert len(small.finder.matching("".join(pieces))) == len(ARTICLES)
    except NewsloomError as error:
        assert str(error)


def test_whole_words_agree_with_a_scan_of_the_texts(trained):
    texts = (trained.articles["title"] + "\n" + trained.articles["text"]).str.lower()
    for word in sorted(set(re.findall("[a-z]{4,}", " ".join(texts[:5]))))[::4]:
        scanned = texts.str.contains(rf"\b{word}\b").to_numpy()
        assert np.array_equal(trained.finder.matching(f'"{word}"'), scanned), word


def test_added_words_are_found_and_removed_articles_never(project):
    project.add(pd.DataFrame({"id": ["new"], "text": ["A virus spreads in Wuhan."]}))
    assert project.search("wuhan")["id"].tolist() == ["new"]
    project.remove(ids=["new"])
    assert project.search("wuhan").empty


def test_a_missing_or_damaged_index_gives_the_same_and_is_left_alone(tmp_path):
    project = _filled(tmp_path)
    [piece] = project.derived.rglob("words.sqlite")
    stored = bytearray(piece.read_bytes())
    stored[len(stored) // 2] ^= 1
    piece.write_bytes(stored)
    assert rows(Project(tmp_path), "wall") == [1, 2]
    shutil.rmtree(project.derived)
    assert rows(Project(tmp_path), "wall") == [1, 2]
    assert not project.derived.exists()


def test_an_index_that_is_deleted_while_in_use_gives_the_same(tmp_path):
    project = _filled(tmp_path / "a #1? 100%")
    assert rows(project, "wall") == [1, 2]
    shutil.rmtree(project.derived)
    assert rows(project, "wall") == [1, 2]


def test_an_import_indexes_only_its_own_articles(tmp_path):
    project = _filled(tmp_path)
    project.add(pd.DataFrame({"text": ["Ford again, in a text of its own."]}))
    sizes = [len(np.load(path)["fingerprints"]) for path in project.derived.rglob("texts.npz")]
    assert sorted(sizes) == [1, len(ARTICLES)]


def test_saved_searches_are_counted_as_articles_come(tmp_path):
    project = _filled(tmp_path)
    project.finder.save("ford OR texaco", "Ours")
    with pytest.raises(NewsloomError):
        project.finder.save("ford OR")
    project.add(pd.DataFrame({"text": ["Ford recalls its vans."], "date": ["1988-02-05"]}))
    [tracked] = Project(tmp_path).finder.tracked().to_dict("records")
    assert (tracked["name"], tracked["articles"], tracked["recent"]) == ("Ours", 3, 1)
    project.finder.forget("Ours")
    assert project.finder.tracked().empty


def test_the_table_has_every_match_in_its_period(small):
    assert small.search("wall", since="1987-05-01")["title"].tolist() == ["Street by the wall"]


def test_a_numeric_id_does_not_swell_a_count(tmp_path):
    project = Project.create(tmp_path)
    project.add(pd.DataFrame({"id": ["1987", "2"], "text": ["Oil is up.", "It was so in 1987."]}))
    assert (rows(project, "1987"), rows(project, "id:1987"), rows(project, "2")) == ([1], [0], [1])


def test_the_command_prints_every_match_and_refuses_a_faulty_query(small, capsys):
    assert main(["search", str(small.folder), "wall", "--until", "1987-04-30", "--json"]) == 0
    [found] = json.loads(capsys.readouterr().out)
    assert (found["title"], found["date"][:10]) == ("Oil in April", "1987-04-30")
    assert main(["search", str(small.folder), "wall OR", "--json"]) == 1
    assert capsys.readouterr().out == ""
