import importlib
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks import manual
from benchmarks.corpora import GROUPS
from benchmarks.measuring import cell, measured
from benchmarks.scale import recombine


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Made-up newsgroups, each with words of its own, and each post twice."""
    folder, rng = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    groups = [*GROUPS["Science"], *GROUPS["Recreation"]]
    words = [["".join(rng.choice(list("bcdfgklmnprt"), 7)) for _ in range(50)] for _ in groups]
    posts = pd.DataFrame(
        {"text": " ".join(rng.choice(words[row % 8], 12)), "label": groups[row % 8]}
        for row in range(400)
    )
    posts.loc[posts.index.repeat(2)].assign(id=range(800)).to_json(
        folder / "newsgroups.jsonl.gz", orient="records", lines=True
    )
    return folder


@pytest.fixture
def printed(data, monkeypatch, capsys):
    """Runs a benchmark, and gives the cells of its first table's rows."""

    def run(name, arguments):
        seeds = ["--seeds", "1"] * (name != "tone")
        monkeypatch.setattr(sys, "argv", [name, str(data), *seeds, *arguments.split()])
        importlib.import_module(f"benchmarks.{name}").main()
        table = capsys.readouterr().out.split("###")[1]
        return [line.split(" | ") for line in re.findall(r"^\| (.*) \|$", table, re.MULTILINE)][2:]

    return run


def test_quality_counts_copies_once(printed):
    [(_, articles, chance, *scores, _)] = printed("quality", "--parts codes --corpora newsgroups")
    assert (articles, chance) == ("400", f"{49 / 399:.3f}")
    assert min(map(float, scores)) > 0.95


def test_new_articles_leave_out_copies_of_old_ones(printed):
    [(posts, _, ours, _)] = printed("quality", "--parts new --rows 399")
    assert posts == "199"
    assert float(ours) > 0.95


def test_papers_shows_the_paper_beside_the_default(printed):
    paper, preset, ours = printed("papers", "--parts table-1 --corpora newsgroups --sets 1")
    assert (paper[2:5], preset[1], ours[1]) == (["36", "17", "18"], "yanagimoto", "default")
    assert sum(map(float, preset[2:5])) == sum(map(float, ours[2:5])) == 71


def test_speed_gives_each_sides_quality(printed):
    rows = printed("speed", "--parts topics")
    assert (rows[-1][0], len(rows)) == ("Newsloom", 3)
    assert float(rows[-1][-1]) > 0.7


def test_a_missing_corpus_is_named(printed, capsys):
    with pytest.raises(SystemExit):
        printed("quality", "--parts codes --corpora ynat")
    assert "ynat.jsonl.gz" in capsys.readouterr().err


def test_tone_is_scored_on_articles_that_gave_no_label(printed, data):
    rng = np.random.default_rng(0)
    verbs = {"soars": "positive", "plunges": "negative"}
    words = ["".join(rng.choice(list("bcdfgklmnprt"), 7)) for _ in range(99)]
    items = [
        {"text": f"{' '.join(rng.choice(words, 6))} {verb}", "label": verbs[verb]}
        for verb in rng.choice(list(verbs), 600)
    ]
    pd.DataFrame(items).to_json(data / "planted.jsonl.gz", orient="records", lines=True)
    few, many = printed("tone", "--parts labels --corpora planted --draws 1")
    assert (few[1], many[1]) == ("71", "100") and few[4:] == ["100.0", "100.0"]


@pytest.fixture
def pages(tmp_path, monkeypatch):
    """Copies of the pages that benchmarks write in."""
    for name in ("FIGURES", "README"):
        monkeypatch.setattr(manual, name, Path(shutil.copy(getattr(manual, name), tmp_path)))


def test_write_replaces_the_parts_own_table_and_nothing_else(printed, pages):
    before = manual.FIGURES.read_text(encoding="utf-8")
    old = manual.read(manual.FIGURES, "speed topics")
    rows = printed("speed", "--parts topics --write")
    assert manual.read(manual.FIGURES, "speed topics") == [[old[0][0], *rows]] != old
    manual.write(manual.FIGURES, "speed topics", old)
    assert manual.FIGURES.read_text(encoding="utf-8") == before


def test_a_cut_run_cannot_write(printed, pages, capsys):
    with pytest.raises(SystemExit):
        printed("speed", "--parts topics --write --rows 100")
    assert "not allowed with" in capsys.readouterr().err


def test_the_readme_has_the_figures_of_the_benchmarks_page():
    assert manual.read(manual.README, "headlines") == manual.headlines()


def test_the_readme_takes_each_rival_at_its_best(pages):
    scores = [
        ["Newsloom", "0.5", "0.61"],
        ["LSA and K-means", "0.6", "0.2"],
        ["Smoothed LSA and K-means", "0.4", "0.3"],
        ["BERTopic", "0.7", "0.3"],
        ["BERTopic, told", "", "0.8"],
    ]
    manual.write(manual.FIGURES, "speed posts", [[["Method", "P@10", "NMI"], *scores]])
    found = [cells for question, *cells in manual.headlines()[0] if question.endswith("posts")]
    assert found == [
        ["50%", "70%", "60% (LSA)"],
        ["0.61", "0.80", "0.30 (Smoothed LSA and K-means)"],
    ]


def test_an_action_that_fails_or_overruns_is_recorded():
    def run(code, patience):
        return cell(lambda: measured([sys.executable, "-c", code], None, patience)[0], patience)

    assert run("import time; time.sleep(600)", 0.2) == "over 0.2"
    assert run("raise SystemExit(1)", 600) == "failed"


def test_recombined_articles_are_made_of_whole_paragraphs(news, tmp_path):
    paragraphs = [f'"{text}" \\ é' for text in news["text"][:60]]
    texts = ["\n".join(paragraphs[at : at + 3]) for at in range(0, 60, 3)]
    news[:20].assign(text=texts).to_csv(tmp_path / "real.csv")
    recombine(tmp_path / "real.csv", 50, tmp_path / "made.jsonl")
    made = pd.read_json(tmp_path / "made.jsonl", lines=True)["text"].str.split("\n")
    assert made.map(len).tolist() == [3] * 50 and set(made.explode()) <= set(paragraphs)
