"""The same table, saved in every form, and files that hold one article."""

import gzip
import io
import json
import zipfile

import docx
import pandas as pd
import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from newsloom.corpus.articles import CORE_COLUMNS, extra_columns, full_texts
from newsloom.corpus.load import load_tables
from newsloom.corpus.read import read_articles
from newsloom.corpus.sources import Upload
from newsloom.errors import NewsloomError

TABLE = pd.DataFrame(
    {
        "title": ["Mill reopens", "Port shuts", "Rates on hold", "Nestlé and トヨタ rise"],
        "text": [
            'The mill, shut since May, reopened; "orders are back", it said.',
            "A storm shut the port for 3 days and 1,200 boxes are waiting.",
            "The bank left its rate alone and gave no hint of a move.",
            "The S&P 500 rose with $AAPL after a quiet start to the week.",
        ],
        "sentiment": ["Positive", "NEG", "", "bullish"],
        "date": ["2024-01-02", "2024-02-01", "2024-03-15", ""],
        "ticker": ["NA", "007", "", "AAPL"],
    }
)
RECORDS = TABLE.to_dict("records")
TYPED = TABLE.assign(date=pd.to_datetime(TABLE["date"]))


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(members):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in members.items():
                archive.writestr(name, data)

    return written(write)


def workbook(**sheets):
    def write(buffer):
        with pd.ExcelWriter(buffer, engine="xlsxwriter") as writer:
            for name, table in sheets.items():
                table.to_excel(writer, sheet_name=name, index=False)

    return written(write)


def word_table():
    document = docx.Document()
    table = document.add_table(0, len(TABLE.columns))
    for values in [TABLE.columns, *TABLE.to_numpy()]:
        for cell, value in zip(table.add_row().cells, values, strict=True):
            cell.text = value
    return written(document.save)


def csv(**options):
    return TABLE.to_csv(index=False, **options)


FORMS = {
    "semicolons.csv": lambda: csv(sep=";"),
    "bars.csv": lambda: csv(sep="|"),
    "tabs.tsv": lambda: csv(sep="\t"),
    "hint.csv": lambda: "sep=;\n" + csv(sep=";"),
    "windows.csv": lambda: csv(lineterminator="\r\n").encode("utf-8-sig"),
    "excel.txt": lambda: csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "framed.csv": lambda: "Weekly news\nExported by,desk\n\n" + csv() + "\nSource: our wire\n",
    "book.xlsx": lambda: workbook(news=TYPED),
    "misnamed.xls": lambda: workbook(news=TYPED),
    "terminal.xls": lambda: TABLE.to_html(index=False),
    "list.json": lambda: json.dumps(RECORDS, indent=2),
    "reply.json": lambda: json.dumps({"status": "ok", "data": {"total": 4, "hits": RECORDS}}),
    "columns.json": lambda: TYPED.to_json(date_format="iso"),
    "index.json": lambda: TABLE.to_json(orient="index"),
    "split.json": lambda: TABLE.to_json(orient="split"),
    "lists.json": lambda: json.dumps(TABLE.to_dict("list")),
    "lines.jsonl": lambda: TABLE.to_json(orient="records", lines=True),
    "table.parquet": lambda: written(TYPED.to_parquet),
    "table.html": lambda: TABLE.to_html(index=False),
    "table.md": lambda: "\n".join(
        f"| {' | '.join(row)} |" for row in [TABLE.columns, ["---"] * 5, *TABLE.to_numpy()]
    ),
    "table.docx": word_table,
    "packed.csv.gz": lambda: gzip.compress(csv().encode()),
    "packed.zip": lambda: zipped({"a/news.csv": csv(), "__MACOSX/a/._news.csv": "x"}),
}


def test_the_plain_table_is_read_as_written(read):
    articles = read(csv()).articles
    assert list(articles.columns) == [*CORE_COLUMNS, "ticker"]
    assert full_texts(articles) == (TABLE["title"] + "\n" + TABLE["text"]).tolist()
    assert articles["label"].fillna("").tolist() == ["positive", "negative", "", "positive"]
    assert articles["date"].equals(TYPED["date"].astype("datetime64[us]"))
    assert articles["ticker"].fillna("").tolist() == ["NA", "007", "", "AAPL"]
    assert articles["original_text"].isna().all()


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_articles(read, name):
    pd.testing.assert_frame_equal(
        read(FORMS[name](), name).articles.drop(columns="source"),
        read(csv()).articles.drop(columns="source"),
    )


@pytest.mark.parametrize(
    ("encoding", "header", "text", "label"),
    [
        ("cp932", "本文,極性", "来客数が増えており、売上は前年を上回っている。", "ポジティブ"),
        ("cp949", "본문,감성", "수출이 늘면서 올해 영업이익이 크게 증가했다.", "호재"),
        ("gb18030", "正文,情感", "公司今年的出口订单明显增加，利润大幅上升。", "正面"),
        ("cp1252", "text,label", "Nestlé’s café sales rose by €3 million this year.", "pos"),
    ],
)
def test_local_encodings_and_column_names(read, encoding, header, text, label):
    reading = read(f"{header}\n{text},{label}\n".encode(encoding))
    assert reading.articles[["text", "label"]].to_numpy().tolist() == [[text, "positive"]]
    assert reading.report.files[0].encoding == encoding


def test_mixed_encodings_in_a_collection_are_pointed_out(read):
    files = {"a.txt": "Mill reopens.", "b.txt": "Port shuts.".encode("utf-16")}
    assert "b.txt as utf-16" in read(zipped(files), "a.zip").report.files[0].notes[0]


def test_a_named_encoding_is_obeyed_or_refused(read):
    data = "text\nЦены на нефть выросли\n".encode("koi8-r")
    assert read(data, encoding="koi8-r").articles["text"][0] == "Цены на нефть выросли"
    with pytest.raises(NewsloomError, match="is not utf-8"):
        read(data, encoding="utf-8")
    with pytest.raises(NewsloomError, match="not an encoding"):
        read(data, encoding="klingon")


def test_sheets_with_one_header_are_read_and_others_can_be_chosen(read):
    notes = pd.DataFrame({"comment": ["Collected by the desk"]})
    book = workbook(notes=notes, May=TABLE[:2], June=TABLE[2:])
    reading = read(book, "a.xlsx")
    assert reading.articles["source"].tolist() == ["a.xlsx [May]"] * 2 + ["a.xlsx [June]"] * 2
    assert reading.report.skipped_files[0].places == ["a.xlsx [notes]"]
    assert load_tables(Upload("a.xlsx", book)).tables[0].sheets == ("notes", "May", "June")
    assert len(read(book, "a.xlsx", sheet="NOTES").articles) == 1
    with pytest.raises(NewsloomError, match="notes, May, June"):
        read(book, "a.xlsx", sheet="July")


def test_nested_json_fields_become_columns(read):
    record = {"id": 2**70, "title": "Mill reopens", "source": {"name": "Wire"}, "tags": ["a", "b"]}
    articles = read(json.dumps({"articles": [record]}), "a.json").articles
    assert extra_columns(articles) == ["source.name", "tags"]
    assert articles.loc[0, ["id", "text", "tags"]].tolist() == [str(2**70), "Mill reopens", "a, b"]


def test_bad_json_lines_are_skipped_by_row(read, skipped):
    reading = read('// x\n{"text": "Mill reopens"}\n\n{"text": "Port\n7\n', "a.jsonl")
    assert skipped(reading) == {
        "not valid JSON": ["row 1", "row 4"],
        "blank": ["row 3"],
        "no record": ["row 5"],
    }


def test_emoji_controls_and_lone_surrogates_can_be_stored(read, tmp_path):
    articles = read(r'[{"text": "Up \ud83d\ude80 \ud83d\u0000x", "\udc00": "\ud800"}]', "a.json")
    articles = articles.articles
    assert articles["text"][0] == "Up 🚀 \ufffd x"
    articles.to_parquet(tmp_path / "a.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "a.parquet"), articles)


def word_article():
    document = docx.Document()
    document.add_heading("Mill reopens")
    document.add_paragraph("Orders are back.")
    document.add_table(1, 1).cell(0, 0).text = "Staff return."
    return written(document.save)


def pdf(content):
    writer = PdfWriter()
    page = writer.add_blank_page(300, 300)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    stream = DecodedStreamObject()
    stream.set_data(content)
    page.replace_contents(stream)
    return written(writer.write)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.txt", lambda: "Mill reopens\n\nOrders are back.\nStaff return.\n"),
        ("a.md", lambda: "# Mill reopens\n\n**Orders** are [back](x.html).\n- Staff return."),
        ("a.docx", word_article),
        ("a.json", lambda: '{"title": "Mill reopens", "text": "Orders are back.\\nStaff return."}'),
        (
            "a.html",
            lambda: (
                "<title>Site</title><nav>Home</nav><script>x()</script><article><h1>Mill reopens"
                "</h1><p>Orders <b>are</b>\nback.<p>Staff return.</article><footer>Us</footer>"
            ),
        ),
    ],
)
def test_a_document_is_one_article(read, name, make):
    articles = read(make(), name).articles
    assert full_texts(articles) == ["Mill reopens\nOrders are back.\nStaff return."]
    assert articles["title"][0] == "Mill reopens"


def test_a_pdf_is_read_and_a_scan_is_explained(read):
    text = pdf(b"BT /F 12 Tf 20 200 Td (Orders are back.) Tj ET")
    assert read(text, "a.pdf").articles["text"].tolist() == ["Orders are back."]
    with pytest.raises(NewsloomError, match="OCR"):
        read(pdf(b""), "a.pdf")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Mill reopens, staff return\nPort shuts, boxes wait\nRates on hold\n", 3),
        ("Sales hit 1,200 units\nDebt is 3,400 crore\nOutput of 5,600 tonnes\n" * 2, 6),
        ("売上が増えた。\n客が減った。\n", 2),
        ("text\nMill reopens, staff return\nPort shuts\n", 2),
        ("pos\tMill reopens as orders return\nneg\tPort shuts in a storm\n", 2),
        ("The mill reopened.\n\nOrders are back.\n\nStaff will return.\n", 1),
        ("The mill reopened on Monday after\nmonths of repairs, and its owner\nis glad.\n", 1),
        ("工場が再開\n受注が戻った。\n従業員も戻る。\n", 1),
    ],
)
def test_txt_is_an_article_a_list_or_a_table(read, text, count):
    articles = read(text, "pasted.txt").articles
    assert len(articles) == count
    assert extra_columns(articles) == []


def test_among_many_files_a_txt_file_is_one_article(read):
    files = {f"{n}.txt": f"Mill {n} reopens\nPort shuts\n" * 80 for n in range(4)}
    assert len(read(zipped(files), "a.zip").articles) == 4
    assert len(read_articles(Upload(name, t.encode()) for name, t in files.items()).articles) == 4
    assert len(read(zipped({"0.txt": files["0.txt"]}), "a.zip").articles) == 160


def test_the_txt_mode_can_be_chosen(read):
    assert len(read("Mill reopens\nPort shuts\n", "a.txt", txt_mode="article").articles) == 1
    assert len(read("It opened.\n\nIt shut.\n", "a.txt", txt_mode="lines").articles) == 2


def test_subfolders_are_labels_in_a_folder_and_in_a_zip(read, tmp_path):
    members = {
        "neg/1.txt": "Port shuts.\nBoxes wait.",
        "pos/1.txt": "Mill reopens.",
        "pos/2.txt": "Mill reopens.",
        "pos/logo.png": "not text",
        ".git/config": "hidden",
    }
    for name, text in members.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    folder, archive = read_articles(tmp_path), read(zipped(members), "news.zip")
    assert folder.articles["label"].tolist() == ["negative", "positive", "positive"]
    assert folder.articles[["id", "label"]].equals(archive.articles[["id", "label"]])
    assert archive.articles["source"][0] == "news.zip/neg/1.txt"
    assert archive.report.skipped_files[0].places == ["news.zip/pos/logo.png"]


def test_a_windows_zip_keeps_its_japanese_folder_names(read):
    folders = ["ポジティブ", "ネガティブ"]
    data = zipped({"A" * 10 + "/1.txt": "Mill reopens.", "B" * 10 + "/1.txt": "Port shuts."})
    for letter, folder in zip((b"A", b"B"), folders, strict=True):
        data = data.replace(letter * 10, folder.encode("cp932"))
    assert set(read(data, "a.zip").articles["label"]) == {"positive", "negative"}


@pytest.mark.parametrize(
    "name", ["a.xlsx", "a.docx", "a.pdf", "a.parquet", "a.zip", "a.json", "a.csv.gz", "a.doc"]
)
@pytest.mark.parametrize("data", [b"", b"PK\x03\x04cut", b"\x1f\x8bcut", b"\xd0\xcf\x11\xe0\0\0"])
def test_a_damaged_file_is_named(read, name, data):
    with pytest.raises(NewsloomError, match=name):
        read(data, name)


def test_one_bad_file_does_not_stop_the_rest_but_a_missing_one_does(tmp_path):
    reading = read_articles([Upload("bad.json", b"[{"), Upload("good.csv", csv().encode())])
    assert len(reading.articles) == 4
    assert "line 1" in reading.report.skipped_files[0].reason
    with pytest.raises(NewsloomError, match="no file or folder"):
        read_articles([tmp_path / "gone.csv"])
