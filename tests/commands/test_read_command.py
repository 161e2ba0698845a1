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


def test_reading_imports_no_model_library():
    script = (
        "import sys, newsloom.commands.reading; assert 'pandas' not in sys.modules;"
        "import newsloom.corpus.public; assert not {'sklearn', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
