import numpy as np
import pandas as pd
import pytest

from newsloom.analysis.entities import tallies
from newsloom.analysis.entities.finding import find_entities
from newsloom.text.entities.mentions import mentions_in


def found(*texts):
    """Each entity's rows and kind, by its name."""
    result, mentions = find_entities(mentions_in(texts), texts, 1)
    rows = mentions.groupby("entity")["row"].unique()
    return {
        own.name: (sorted(rows[entity].tolist()), own.kind)
        for entity, own in enumerate(result.entities.itertuples(index=False))
    }


def test_case_legal_forms_tickers_and_shouted_headlines_are_one_company():
    assert found(
        "Shares fell\nThe board of Velmora Oil Corp <VLM> met over gold.",
        "Gold slips\nGold fell, and so did shares in the oil firm, as Velmora Oil said on Monday.",
        "VELMORA OIL SEES HIGHER NET\nThe net will be higher.",
        "Traders buy $VLM before the open",
    ) == {"Velmora Oil": ([0, 1, 2, 3], "organisation")}


def test_a_surname_goes_to_the_full_name_in_its_article():
    names = found(
        "A vote\nOn Tuesday Sen. Ada Quill spoke of Peru and Chile. Later Quill left Peru.",
        "A loss\nTrade Minister Tom Quill resigned from Orva Inc and Orva Inc thanked Quill.",
        "A win\nVoters chose Ada M. Quill, and Ada Quill thanked Peru, Chile and Orva.",
    )
    assert names["Ada Quill"] == ([0, 2], "person")
    assert names["Tom Quill"] == ([1], "person")
    assert set(names) == {"Ada Quill", "Tom Quill", "Peru", "Chile", "Orva"}


def test_of_and_and_join_one_name_but_not_two():
    texts = [
        "Talks\nThe Bank of Tarn and Orva Inc met, as did Brill and Gosse Co, said the BOT.",
        "More\nWe asked Brill and Gosse Co, then the Bank of Tarn (BOT), then Orva and Peru.",
    ]
    assert set(found(*texts)) == {"Bank of Tarn", "Orva", "Brill and Gosse", "Peru"}


def test_a_country_is_one_entity_in_all_four_languages():
    names = found(
        "Exports to the U.S. rose, Japanese officials told us",
        "The view from America is grim",
        "米国の景気が悪くなっている。",
        "미국 증시가 올랐다",
        "对美国的出口这个月增长了",
    )
    assert names == {"United States": ([0, 1, 2, 3, 4], "country")}


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["トヨタ自動車の工場が止まった。", "トヨタ自動車からの受注が増えた。"], "トヨタ自動車"),
        (["삼성전자가 올랐다", "외국인이 삼성전자를 팔았다"], "삼성전자"),
        (
            [
                "减持计划\n据悉，蓝桥微(300999)发布了计划。",
                "证券时报看好蓝桥微的业绩\n这个业绩很好。",
            ],
            "蓝桥微",
        ),
    ],
)
def test_companies_in_the_analysed_languages(texts, name):
    assert found(*texts)[name][0] == [0, 1]


def test_a_bracketed_ticker_joins_its_company_and_a_dateline_does_not():
    names = found(
        "Lender Orva Bank gains\nATLANTA (AP) - We hear that Orva Bank (ORVB) will grow.",
        "More\nATLANTA (AP) - Dealers bought ORVB all day.",
    )
    assert names["Orva Bank"][0] == names["AP"][0] == [0, 1]
    assert set(names) <= {"Orva Bank", "AP", "ATLANTA"}


def test_a_respelt_person_is_one_and_a_relative_is_not():
    people = [
        "Qasem Orvani",
        "Qassem Orvani",
        "Mike Tarn",
        "Michael Tarn",
        "Paul Tarn",
        "Paula Tarn",
    ]
    names = found(*(f"It was left to Senator {own} to answer." for own in people))
    assert sorted(rows for rows, _ in names.values()) == [[0, 1], [2, 3], [4], [5]]


def test_names_in_boilerplate_are_passed_over():
    text = "We met Orva Inc today. Copyright 2020 Tarn Press, all rights reserved. Ask Peru."
    names = mentions_in([text], boilerplate=["Copyright 2019 Tarn Press. all rights reserved"])
    assert names["spelling"].tolist() == ["Orva Inc", "Ask Peru"]
    assert names["start"].iloc[-1] == text.index("Ask")


def test_texts_with_no_names_give_no_entities():
    assert found("all of this is small", "and so is this") == {}


def test_a_possessive_name_with_an_inner_capital_is_whole():
    assert mentions_in(["we ate at McDonald’s today"])["spelling"].tolist() == ["McDonald’s"]


def test_the_size_of_a_block_of_mentions_changes_no_entity(monkeypatch):
    texts = [
        f"We met Senator {name} Quill, and then Quill met Orva Inc <ORV> in Peru."
        for name in ("Ann", "Tom", "Ann", "Ann", "Tom")
    ]
    whole = found(*texts)
    monkeypatch.setattr(tallies, "_BLOCK", 3)
    assert found(*texts) == whole and whole["Tom Quill"] == ([1, 4], "person")


def test_tallies_agree_with_a_plain_grouping(monkeypatch):
    monkeypatch.setattr(tallies, "_BLOCK", 50)
    rng = np.random.default_rng(0)
    mentions = pd.DataFrame(
        rng.integers(0, [40, 900, 6], (500, 3)), None, ["row", "start", "entity"]
    )
    mentions = mentions.sort_values("row")

    def tones_at(rows, starts):
        return np.where(starts < 400, np.sin(rows + starts), np.nan)

    def plain(table):
        groups = table.assign(tone=tones_at(table["row"], table["start"])).groupby(
            ["row", "entity"]
        )
        columns = {"mentions": ("start", "size"), "first": ("start", "min")}
        return groups.agg(**columns, read=("tone", "count"), tone=("tone", "mean"))

    held = tallies.held_of(mentions, tones_at)
    merged = tallies.summed(held.assign(entity=held["entity"] // 2))
    for ours, table in (
        (held, mentions),
        (merged, mentions.assign(entity=mentions["entity"] // 2)),
    ):
        ours = ours.set_index(["row", "entity"]).sort_index()
        np.testing.assert_allclose(ours, plain(table), atol=1e-6)


def test_a_place_is_one_with_and_without_its_district():
    assert found("東京都で雨が降った。", "東京で雪が降った。") == {"東京": ([0, 1], "place")}


def test_a_picture_credit_is_no_name():
    assert set(found(*["a wall in Peru (AP Photo) and a door (Getty Images)"] * 2)) == {"Peru"}


def test_a_place_in_a_publishers_name_is_not_mentioned():
    names = mentions_in(["快讯\n中国证券网讯 公司产品销往中国和日本"])
    assert names.loc[names["spelling"] == "中国", "start"].tolist() == [16]


def test_a_place_in_brackets_inside_a_registered_name_starts_no_name():
    assert found(*["快讯\n股东青禾(上海)首饰有限公司计划减持。"] * 2) == {}


def test_a_chinese_company_is_no_mention_of_its_town_and_joins_its_short_name():
    assert found(
        "青禾首饰遭股东减持\n中证网讯(记者 史文远)股东北京禾嵩计划减持。",
        "快讯\n中证网讯(记者 史文远)法院冻结了深圳市青禾首饰股份有限公司的账户,该账户开在北京。",
        "三季度业绩向好\n新的门店开在北京。",
    ) == {"青禾首饰": ([0, 1], "organisation"), "北京": ([1, 2], "place")}
