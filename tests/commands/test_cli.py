import json
import subprocess
import sys

import pandas as pd
import pytest

from newsloom import Project
from newsloom.cli import main


@pytest.fixture
def run(capsys):
    def call(*arguments):
        status = main([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return call


def test_from_a_file_to_every_answer(run, news, tmp_path):
    news[:120].to_csv(file := tmp_path / "news.csv", index=False, sep=";")
    folder, article = tmp_path / "new project", news["id"][0]
    status, out, err = run("train", file, "--project", folder, "--topics", 4, "--seed", 3)
    assert (status, out) == (0, "") and "Run 1 was trained on 120" in err
    assert Project(folder).run().settings.seed == 3

    found = json.loads(run("similar", folder, "--id", article, "--json")[1])
    assert [each["id"] for each in found] == Project(folder).similar(article)["id"].tolist()
    assert len(run("similar", folder, "--text", news["text"][5])[1].splitlines()) == 10
    units = json.loads(run("units", folder, "--json")[1])
    assert [each["unit"] for each in units] == [0, 1, 2, 3]
    assert len(units[0]["words"]) == len(units[0]["probabilities"]) == 10
    assert len(run("units", folder, "--layer", "code")[1].splitlines()) == 100

    news[120:130].to_json(more := tmp_path / "more.jsonl", orient="records", lines=True)
    assert "Added 10 articles" in run("add", more, file, "--project", folder)[2]
    assert run("export", folder, "--out", tmp_path / "all.newsloom")[0] == 0
    assert run("import", tmp_path / "all.newsloom", "--project", tmp_path / "twin")[0] == 0
    assert run("export", tmp_path / "twin", "--out", tmp_path / "out.parquet")[0] == 0
    assert pd.read_parquet(tmp_path / "out.parquet")["code_99"].notna().sum() == 130


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n1,2\n3,4\n", "No column holds text"),
        ("text\nShares rose sharply today.\nOil prices fell again.\n", "at least 10"),
        (
            "text\n" + "".join(f"It is the {n} of them and so on.\n" for n in range(30)),
            "stop words",
        ),
    ],
)
def test_bad_input_makes_no_project(run, tmp_path, content, message):
    (file := tmp_path / "bad.csv").write_text(content, encoding="utf-8")
    status, _, err = run("train", file, "--project", tmp_path / "new")
    assert status == 1 and message in err
    assert not (tmp_path / "new").exists()


def test_mistakes_get_one_line_and_change_nothing(run, project, news, tmp_path):
    news[:5].assign(id=list("abcde")).to_csv(file := tmp_path / "more.csv", index=False)
    for arguments, message in (
        (("similar", project.folder, "--id", "nope"), "no article"),
        (("similar", tmp_path, "--id", "a"), "not a Newsloom project"),
        (("units", project.folder, "--run", 4), "no finished run 4"),
        (("export", project.folder, "--out", tmp_path / "out.doc"), ".parquet"),
        (("export", project.folder, "--out", tmp_path / "no" / "out.csv"), "Could not write"),
        (("import", file, "--project", tmp_path / "new"), "not a sound"),
        (("train", file, "--project", project.folder, "--topics", 0), "n_topics"),
    ):
        status, out, err = run(*arguments)
        assert (status, out) == (1, "") and message in err.splitlines()[-1]
    assert len(project.ids) == 500 and len(project.jobs()) == 1


def test_commands_import_only_what_they_need(trained):
    def imported(*arguments):
        script = (
            "import sys; from newsloom.cli import main\ntry: main()\nfinally: print(*sys.modules)"
        )
        done = subprocess.run(
            [sys.executable, "-c", script, *arguments], capture_output=True, check=True
        )
        return set(done.stdout.decode().split())

    heavy = {"umap", "sklearn", "streamlit", "plotly", "sudachipy", "mecab_ko", "rjieba"}
    assert not imported("--help") & (heavy | {"numpy", "pandas"})
    assert not imported("similar", trained.folder, "--id", trained.ids[0]) & heavy
    assert not imported("similar", trained.folder, "--text", "oil prices") & heavy
