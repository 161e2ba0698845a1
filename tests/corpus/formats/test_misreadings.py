"""Tables, documents and encodings that are easy to read wrongly without noticing."""

import io

import docx
import pandas as pd
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from newsloom.corpus import load
from newsloom.corpus.limits import LimitError
from newsloom.corpus.load import load_tables
from newsloom.corpus.sources import Upload
from newsloom.errors import NewsloomError
from newsloom.export.spreadsheets import table_bytes

PIECES = ["Acme rose", "Smith", "pos", "7", "é語", "#", "Sources: ", "''", *" ,,;|\t\"'\n\n"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join).map(str.strip)
OTHERS = st.lists(st.sampled_from(["id", "label", "note", "Q 7"]), unique=True)


@st.composite
def tables(draw):
    names = draw(st.permutations(["text", *draw(OTHERS)]))
    rows = draw(
        st.lists(st.fixed_dictionaries(dict.fromkeys(names, CELLS)), min_size=1, max_size=6)
    )
    table = pd.DataFrame(rows, columns=names, dtype="str")
    starts = draw(st.lists(st.sampled_from(PIECES[:7]), min_size=len(rows), max_size=len(rows)))
    return table.assign(text=(starts + ("the mill is open " + table["text"])).str.strip())


def excel(table):
    file = io.BytesIO()
    table.to_excel(file, index=False, engine="xlsxwriter")
    return file.getvalue()


WRITERS = {
    "a.csv": lambda table: table.to_csv(index=False).encode(),
    "semicolons.csv": lambda table: table.to_csv(index=False, sep=";").encode(),
    "quoted.csv": lambda table: table.to_csv(index=False, quoting=1).encode(),
    "a.tsv": lambda table: table.to_csv(index=False, sep="\t").encode(),
    "a.json": lambda table: table.to_json(orient="records").encode(),
    "columns.json": lambda table: table.to_json().encode(),
    "a.parquet": lambda table: table.to_parquet(),
    "a.xlsx": excel,
}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(tables(), st.sampled_from(list(WRITERS)))
def test_any_table_that_pandas_writes_comes_back_cell_for_cell(table, name):
    (found,) = load_tables(Upload(name, WRITERS[name](table))).tables
    assert found.cells.to_dict("list") == table.to_dict("list")


def test_a_cell_that_looks_like_rows_is_trusted_and_named(read):
    reading = read('label,text\npos,"Acme rose\nReporting by Smith,Jones"\nneg,Port shuts\n')
    assert reading.articles["text"][0] == "Acme rose\nReporting by Smith,Jones"
    assert "row 2" in reading.report.files[0].notes[0]


def test_unlabelled_headlines_at_the_end_are_no_notes(read):
    last = ["#Barley hits a record", "Sources: Acme is in talks"]
    content = "text,label\nMill reopens,pos\nPort shuts,neg\nRates held,neu\n" + ",\n".join(last)
    assert read(content + ",\n").articles["text"].tolist()[3:] == last


@pytest.mark.parametrize(
    "cell",
    [
        "new boats;north quay;orders",
        "dear barley, falling profit, brewers",
        "v:2.1 / X-9 1.0 mt eu fr",
    ],
)
def test_keywords_and_codes_are_not_prose(read, cell):
    content = "Date,Title,Terms\n" + "".join(f"2021-06-0{n},,{cell} {n}\n" for n in range(1, 4))
    with pytest.raises(NewsloomError, match="No column holds text") as refusal:
        read(content)
    assert refusal.value.hint == "--text-column NAME"


def test_printed_bytes_and_a_series_of_text_columns(read):
    reading = read(
        "Date,Top1,Top2\n2021-06-04,b'Nestl\\xc3\\xa9 opens a mill',b'Port shuts today'\n"
    )
    assert reading.articles["text"].tolist() == ["Nestlé opens a mill"]
    assert "Top2" in reading.report.files[0].notes[0]


def test_single_quotes_are_quoting_only_where_they_must_be(read):
    quoted = "boats;'Two ordered; the firm''s \"best\" yet'\nglass;The works hires again\n"
    assert read(quoted).articles["text"][0] == 'Two ordered; the firm\'s "best" yet'
    spoken = "text,label\n'We won it',pos\n'Never again' says the owner,neg\n"
    assert read(spoken).articles["text"][0] == "'We won it'"


def test_oranges_rows_of_types(read, skipped):
    reading = read("Kind\tText\nd\tstring\nclass\tmeta\nboats\tTwo boats were ordered\n", "a.tab")
    assert skipped(reading) == {"the types of the columns": ["row 2", "row 3"]}


def test_a_merged_label_is_each_of_its_rows(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 1, ["text", "Mill reopens", "Orders rise", "Rates held"])
        sheet.write(0, 0, "label")
        sheet.merge_range(1, 0, 2, 0, "positive")
    labels = read(file.getvalue(), "a.xlsx").articles["label"]
    assert labels.fillna("").tolist() == ["positive", "positive", ""]


def test_a_long_text_comes_back_whole_from_an_exported_workbook(read):
    texts = ["The mill is ok. " * 2500 + "End.", "Port shuts."]
    articles = read(table_bytes(pd.DataFrame({"text": texts}), "xlsx"), "a.xlsx").articles
    assert articles["text"].tolist() == texts
    assert not articles.filter(like="part").size


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx"])
def test_an_office_file_with_a_password(read, name):
    with pytest.raises(NewsloomError, match="needs a password"):
        read(b"\xd0\xcf\x11\xe0" + bytes(99) + "EncryptedPackage".encode("utf-16-le"), name)


def test_word_text_in_insertions_controls_tags_and_under_furigana(read):
    def run(text):
        return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'

    document, file = docx.Document(), io.BytesIO()
    paragraph = (
        f"<w:p {nsdecls('w')}>{run('Profit ')}<w:ins>{run('rose ')}</w:ins><w:del>{run('fell')}"
        f"</w:del><w:sdt><w:sdtContent>{run('at ')}</w:sdtContent></w:sdt><w:smartTag>"
        f"{run('Acme in ')}</w:smartTag><w:r><w:ruby><w:rt>{run('とうきょう')}</w:rt><w:rubyBase>"
        f"{run('東京')}</w:rubyBase></w:ruby></w:r></w:p>"
    )
    document.element.body.insert(0, parse_xml(paragraph))
    document.save(file)
    assert read(file.getvalue(), "a.docx").articles["text"][0] == "Profit rose at Acme in 東京"


def korean_pdf(text, password):
    def entries(**pairs):
        named = {k: NameObject(f"/{v}") if type(v) is str else v for k, v in pairs.items()}
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})

    system = entries(
        Registry=TextStringObject("Adobe"),
        Ordering=TextStringObject("Korea1"),
        Supplement=NumberObject(1),
    )
    about = {"Type": "Font", "BaseFont": "HYSMyeongJo-Medium"}
    inner = ArrayObject([entries(**about, Subtype="CIDFontType0", CIDSystemInfo=system)])
    font = entries(**about, Subtype="Type0", Encoding="KSCms-UHC-H", DescendantFonts=inner)
    writer, stream, file = PdfWriter(), DecodedStreamObject(), io.BytesIO()
    page = writer.add_blank_page(300, 300)
    page[NameObject("/Resources")] = entries(Font=entries(F=font))
    stream.set_data(f"BT /F 12 Tf 20 200 Td <{text.encode('cp949').hex()}> Tj ET".encode())
    page.replace_contents(stream)
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file)
    return file.getvalue()


def test_a_copy_protected_pdf_in_a_korean_encoding(read):
    assert read(korean_pdf("수출이늘었다", ""), "a.pdf").articles["text"][0] == "수출이늘었다"
    with pytest.raises(NewsloomError, match="needs a password"):
        read(korean_pdf("수출", "secret"), "a.pdf")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Завод заказал два новых парома."),
        ("koi8-r", "Завод заказал два новых парома."),
        ("iso2022-jp", "船会社は二隻を発注した。"),
        ("euc-jp", "船会社は二隻を発注した。"),
        ("cp932", "受注残高増加傾向継続"),
        ("utf-16-le", "The firm ordered two boats."),
        ("ascii", "The firm ~{ordered~} +AGE- boats."),
    ],
)
def test_short_files_in_other_encodings(read, encoding, text):
    assert read(f"text\n{text}\n".encode(encoding)).articles["text"].tolist() == [text]


def test_english_texts_with_korean_labels(read):
    rows = "".join(f"The mill number {n} reopened after a long winter,호재\n" for n in range(99))
    assert set(read(f"text,label\n{rows}".encode("cp949")).articles["label"]) == {"positive"}


def test_a_stray_byte_is_named_and_the_rest_is_read(read):
    reading = read("text\nNestlé opens a mill\n".encode() + b"Caf\xe9 shuts\n", encoding="utf-8")
    assert reading.articles["text"].tolist() == ["Nestlé opens a mill", "Caf\ufffd shuts"]
    assert "line 3" in reading.report.files[0].notes[0]


def test_running_out_of_memory_is_a_message(read, monkeypatch):
    def too_much(file, options):
        raise MemoryError

    monkeypatch.setattr(load, "read_file", too_much)
    with pytest.raises(LimitError, match="free memory"):
        read("text\nMill reopens\n")
