import importlib
import re
import sys

import numpy as np
import pandas as pd
import pytest

from benchmarks.corpora import GROUPS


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
        monkeypatch.setattr(sys, "argv", [name, str(data), "--seeds", "1", *arguments.split()])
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
