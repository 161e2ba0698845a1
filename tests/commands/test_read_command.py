import io
import json
import subprocess
import sys

from newsloom.cli import main


def test_read_prints_utf8_json_lines_and_reports_to_standard_error(tmp_path, capsys, monkeypatch):
    news, labels = tmp_path / "news.csv", tmp_path / "labels.csv"
    rows = "id,text,date\na,トヨタが増益,01/02/2024\nb,Port shuts,03/04/2024 09:30\nc,Oil up,\n"
    news.write_text(rows, encoding="utf-8")
    labels.write_text("id,mark\na,2\nb,0\n", encoding="utf-8")
    options = ["--date-order", "dmy", "--labels", str(labels), "--label-map", "0=neg,2=pos"]
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)

    assert main(["read", str(news), *options]) == 0

    printed = [json.loads(line) for line in console.buffer.getvalue().decode().splitlines()]
    assert list(printed[0]) == ["id", "title", "text", "label", "date"]
    assert [list(article.values()) for article in printed] == [
        ["a", None, "トヨタが増益", "positive", "2024-02-01"],
        ["b", None, "Port shuts", "negative", "2024-04-03T09:30:00"],
        ["c", None, "Oil up", None, None],
    ]
    assert "read 3 of 3 rows" in capsys.readouterr().err


def test_out_saves_utf8_but_never_over_what_was_read(tmp_path, capsys):
    news, out = tmp_path / "news.csv", tmp_path / "out.jsonl"
    news.write_text("text\nトヨタが増益\n", encoding="utf-8")
    assert main(["read", str(news), "--date", "2024-01-02", "--out", str(out)]) == 0
    saved = json.loads(out.read_bytes().decode())
    assert (saved["text"], saved["date"], capsys.readouterr().out) == (
        "トヨタが増益",
        "2024-01-02",
        "",
    )
    assert main(["read", str(news), "--out", str(news)]) == 1
    assert news.read_text(encoding="utf-8").startswith("text")


def test_a_refusal_is_followed_by_the_option_to_try(tmp_path, capsys):
    (prices := tmp_path / "prices.csv").write_text("day,close\n1,2.5\n2,2.6\n", encoding="utf-8")
    assert main(["read", str(prices)]) == 1
    message, hint = capsys.readouterr().err.splitlines()
    assert ("--" in message, hint) == (False, "Try: --text-column NAME")


def test_reading_imports_no_model_library():
    script = (
        "import sys, newsloom.commands.reading; assert 'pandas' not in sys.modules;"
        "import newsloom.corpus.public; assert not {'sklearn', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
