"""The same invented articles, laid out as each news database does, in each container."""

import io
import re
import textwrap
import zipfile
from html import escape
from itertools import pairwise
from typing import NamedTuple

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from newsloom.corpus.formats.document import Line
from newsloom.corpus.formats.layouts.splitter import pieces
from newsloom.errors import NewsloomError


class Story(NamedTuple):
    title: str
    day: int
    paragraphs: list[str]


STORIES = [
    Story(
        "Ferry firm orders two new boats",
        4,
        [
            "LISBON: The ferry firm ordered two boats on Monday, and said that the older of its "
            "three would be sold for scrap before the end of the coming winter.",
            "Location: the north quay, where the boats are to be named.",
            "IN THE yard, work starts in June.",
        ],
    ),
    Story("Column: will the glassworks hire again?", 5, ["The glassworks wants forty more hands."]),
    Story(
        "Brewer's profit falls by a third",
        17,
        ["The brewer blamed dear barley.", "On 3 May 2021 it had warned of this."],
    ),
]
OUTLET, BYLINE, SECTION = "The Harbour Post", "Ines Varga", "Business"


def nexis(stories):
    yield from ["Download Request: Selected Items", "Terms: (boats or barley)"]
    for number, story in enumerate(stories, 1):
        yield from [f"{number} of {len(stories)} DOCUMENTS", OUTLET]
        yield from [f"June {story.day}, 2021 Friday\nFinal Edition", story.title]
        yield from [f"BYLINE: {BYLINE}", f"SECTION: {SECTION}; Pg. 2", "LENGTH: 40 words"]
        yield from story.paragraphs
        yield from ["SUBJECT: SHIPS (90%)", "LOAD-DATE: July 1, 2021", "LANGUAGE: ENGLISH"]
        yield "Copyright 2021 Harbour Press\nAll Rights Reserved"


def german_nexis(stories):
    for number, story in enumerate(stories, 1):
        yield from [f"Dokument {number} von 3", OUTLET, f"Freitag {story.day}. Juni 2021"]
        yield from [story.title, f"AUTOR: {BYLINE}", f"RUBRIK: {SECTION}; S. 2", "LÄNGE: 40 Wörter"]
        yield from [*story.paragraphs, "UPDATE: 1. Juli 2021", "SPRACHE: GERMAN"]


def nexis_cover(stories):
    yield from ["Date and Time: July 2, 2021 9:00 AM", "Job Number: 7", "Documents (3)"]
    for number, story in enumerate(stories, 1):
        yield from [f"{number}. {story.title}", "Client/Matter: -None-", "Search Terms: boats"]


def nexis_uni(stories, cover=True):
    yield from nexis_cover(stories) if cover else []
    for story in stories:
        yield from [story.title, OUTLET, f"June {story.day}, 2021 Friday", "Late Edition"]
        yield from ["Copyright 2021 Harbour Press", f"Section: {SECTION}; Pg. 2"]
        yield from ["Length: 40 words", f"Byline: {BYLINE}", "Body", story.paragraphs[0]]
        yield from ["Page 2 of 2", story.title, *story.paragraphs[1:]]
        yield from ["Classification", "Language: ENGLISH", "Subject: SHIPS (90%)"]
        yield from ["Load-Date: July 1, 2021", "End of Document"]


def factiva(stories):
    yield from ["Factiva", "Dow Jones"]
    for number, story in enumerate(stories):
        yield from [SECTION, story.title, BYLINE, "1,040 words", f"{story.day} June 2021"]
        yield from [OUTLET, "HPST", "2", "English", "(c) 2021 Harbour Press Ltd"]
        yield from [*story.paragraphs, "Harbour Press Limited"]
        yield f"Document HPST000020210604eh64{number:05}"
    yield from ["Search Summary", "Text boats"]


def coded_factiva(stories, gap="\t"):
    for number, story in enumerate(stories):
        fields = {"SE": SECTION, "HD": story.title, "BY": BYLINE, "WC": "40 words"}
        fields |= {"PD": f"{story.day} June 2021", "SN": OUTLET, "LA": "English"}
        fields |= {"LP": story.paragraphs[0], "TD": "\n".join(story.paragraphs[1:])}
        fields |= {"IN": "i74 : Shipping | i427 : Brewing", "PUB": "Harbour Press"}
        fields |= {"AN": f"Document HPST000020210604eh64{number:05}"}
        for code, value in fields.items():
            yield from f"{code}{gap}{value}".split("\n")


def proquest(stories):
    yield from ["_" * 60, "Report Information from ProQuest", "Table of contents"]
    for number, story in enumerate(stories, 1):
        yield from ["_" * 60, f"Document {number} of 3", story.title, f"Author: {BYLINE}"]
        yield from ["ProQuest document link", "Abstract: A short form of it."]
        yield from [f"Full text: {story.paragraphs[0]}", *story.paragraphs[1:]]
        yield from ["Subject: Ships", f"Publication title: {OUTLET}; Lisbon", "Volume: 3"]
        yield from [f"Publication date: Jun {story.day}, 2021", f"Section: {SECTION}"]
        yield from [f"ProQuest document ID: 55{number}", "Database: News"]
    yield from ["_" * 60, "Contact ProQuest"]


def sectioned_proquest(stories):
    for number, story in enumerate(stories, 1):
        yield from [story.title, f"{BYLINE}. {OUTLET} ; Lisbon [Lisbon]. {story.day} June 2021: 2."]
        yield from ["ProQuest document link", "FULL TEXT", *story.paragraphs, "DETAILS"]
        yield from ["Author:", BYLINE, "Publication title:", OUTLET, "Section:", SECTION]
        yield from ["Publication date:", f"Jun {story.day}, 2021", "ProQuest document ID:"]
        yield from [f"55{number}", "Database:", "News", "LINKS", "Find it at the library"]


def as_txt(paragraphs):
    wrapped = ("\n".join(textwrap.fill(line, 78) for line in own.split("\n")) for own in paragraphs)
    return "\n\n".join(wrapped).replace("\n", "\r\n")


def as_html(paragraphs):
    lines = (escape(own).replace("\n", "<br>") for own in paragraphs)
    return "<html><body>" + "".join(f"<div><p><span>{line}</span></p></div>" for line in lines)


def as_rtf(paragraphs):
    body = "\\par\n".join(paragraphs).replace("Edition", "Edition ").replace("\t", "\\cell ")
    body = re.sub(r"(?<!\\par)\n", r"\\line ", body)
    return "{\\rtf1\\ansi " + re.sub("[^\0-~]", lambda found: f"\\u{ord(found[0])}?", body) + "}"


def as_docx(paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


def as_pdf(paragraphs):
    writer, file = PdfWriter(), io.BytesIO()
    page = writer.add_blank_page(600, 3000)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font["/Encoding"] = "/WinAnsiEncoding"
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    lines = filter(None, as_txt(paragraphs).split("\r\n"))
    shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in lines)
    stream = DecodedStreamObject()
    stream.set_data(f"BT /F 10 Tf 14 TL 20 2980 Td {shown} ET".encode())
    page.replace_contents(stream)
    writer.write(file)
    return file.getvalue()


CONTAINERS = {"txt": as_txt, "html": as_html, "rtf": as_rtf, "docx": as_docx, "pdf": as_pdf}
DATABASES = [nexis, german_nexis, nexis_uni, factiva, coded_factiva, proquest, sectioned_proquest]


def check(articles, stories=STORIES, dated=True):
    assert articles["title"].tolist() == [story.title for story in stories]
    assert [text.split() for text in articles["text"]] == [
        " ".join(story.paragraphs).split() for story in stories
    ]
    if dated:
        days = articles["date"].dt.strftime("%Y-%m-%d").tolist()
        assert days == [f"2021-06-{story.day:02}" for story in stories]


@pytest.mark.parametrize("ending", CONTAINERS)
@pytest.mark.parametrize("database", DATABASES)
def test_every_database_in_every_container(read, database, ending):
    reading = read(CONTAINERS[ending](list(database(STORIES))), f"download.{ending}")
    check(reading.articles)
    columns = reading.articles[["outlet", "byline", "section"]].drop_duplicates()
    assert columns.to_numpy().tolist() == [[OUTLET, BYLINE, SECTION]]
    assert reading.articles["label"].isna().all()
    assert not reading.report.questions


def test_wrapped_lines_become_paragraphs_and_the_cover_is_reported(read):
    reading = read(as_txt(nexis(STORIES)), "a.txt")
    assert reading.articles["text"][0].split("\n") == STORIES[0].paragraphs
    assert "2 lines from “Download Request" in reading.report.files[0].notes[1]


def test_factivas_codes_in_a_column_of_their_own(read):
    check(read(as_html(coded_factiva(STORIES, gap="\n")), "a.html").articles)


@pytest.mark.parametrize("database", [nexis_uni, factiva])
def test_a_download_cut_short_keeps_its_last_article(read, database):
    lines = list(database(STORIES))
    check(read(as_txt(lines[: lines.index(STORIES[-1].paragraphs[-1]) + 1]), "a.txt").articles)


def test_a_zip_of_one_file_an_article_beside_its_list_of_results(read):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("Files (3)_doclist.docx", as_docx(nexis_cover(STORIES)))
        for number, story in enumerate(STORIES):
            archive.writestr(f"{number}.docx", as_docx(nexis_uni([story], cover=False)))
    reading = read(file.getvalue(), "a.zip")
    check(reading.articles)
    assert "list of results" in reading.report.skipped_files[0].reason
    with pytest.raises(NewsloomError, match="list of results"):
        read(as_docx(nexis_cover(STORIES)), "a.docx")


def test_rtf_under_the_name_of_a_word_file_and_a_delivery_by_mail(read):
    check(read(as_rtf(list(nexis(STORIES))), "a.DOC").articles)
    check(read("Subject: Your alert\n\n" + as_txt(factiva(STORIES)), "a.eml").articles)


def test_europresse(read):
    page = "".join(
        f'<article><header><div><span class="DocPublicationName">{OUTLET}, no. 12</span></div>'
        f'<div><span class="DocHeader">vendredi {story.day} juin 2021 40 mots, p. 2</span></div>'
        f'<div class="titreArticle"><p class="titreArticleVisu">{story.title}</p></div>'
        f'<div class="docAuthors">{BYLINE}</div></header><section><div class="docOcurrContainer">'
        f"<p>{'<p>'.join(story.paragraphs)}</div></section><footer>© 2021</footer></article>"
        for story in STORIES
    )
    articles = read(page, "a.html").articles
    check(articles)
    assert articles.loc[0, ["outlet", "byline"]].tolist() == [OUTLET, BYLINE]


def test_asahi_with_a_withheld_text(read):
    texts = {
        "渡し船、二隻を新造": "船会社は四日、二隻を発注した。",
        "ガラス工場が増員": "※著作権などの関係で本文を表示できません。",
    }
    page = "".join(
        "<table><tr><th>No.<th>発行日<th>朝夕刊<th>面名<th>ページ<th>文字数<tr><td>00001"
        f"<td>2021年06月04日<td>夕刊<td>２経<td>009<td>00015文字</table><p>{title}<p>{text}"
        "<p><a href='#top'>このページのＴＯＰへ</a>"
        for title, text in texts.items()
    )
    articles = read(page, "a.html").articles
    assert articles["text"].tolist() == ["船会社は四日、二隻を発注した。", "ガラス工場が増員"]
    assert (articles["date"].dt.day.tolist(), articles["section"][0]) == ([4, 4], "２経")


def test_ris(read):
    form = "TY  - NEWS\nTI  - {title}\nDA  - {date}\nAB  - {text}\nKW  - ships\nER  - \n\n"
    check(read(laid_out(form), "a.ris").articles)


def test_kh_coders_upper_headings_are_columns(read):
    marked = [f"<H2>{story.title}</H2>\n" + "\n".join(story.paragraphs) for story in STORIES]
    text = "\n".join(["<h1>Boats</h1>", marked[0], "<h1>Works</h1>", *marked[1:]])
    articles = read(text, "a.txt").articles
    check(articles, dated=False)
    assert articles["h1"].tolist() == ["Boats", "Works", "Works"]


UNKNOWN = {
    "title first": "{title}\n{date}\n\n{text}\n\n",
    "date first": "{date}\n{title}\n{text}\n",
    "outlet between": "{title}\nThe Harbour Post\n{date}\nBy Ines Varga\n{text}\n",
    "outlet first": "The Harbour Post\n\n{date}\n\n{title}\n\n{text}\n\n",
    "date last": "{title}\n{text}\n(The Harbour Post, {date})\n\n",
    "labels": "Headline: {title}\nDate: {date}\nSource: The Harbour Post\nText: {text}\n\n",
    "copyright": "{title}\n{date} | The Harbour Post and Evening Courier (Lisbon)\n"
    "512 words\n{text}\nCopyright 2021 The Post. " + "All rights are reserved. " * 4 + "\n",
    "rules": "{title}\n{date}\n{text}\n==========\n",
    "with a word": "{title}\nPublished {date}\n{text}\n",
}


def laid_out(form, stories=STORIES):
    return "".join(
        form.format(title=s.title, date=f"{s.day} June 2021", text="\n".join(s.paragraphs), n=n)
        for n, s in enumerate(stories, 9)
    )


@pytest.mark.parametrize("ending", ["txt", "html", "docx"])
@pytest.mark.parametrize("form", UNKNOWN)
def test_an_unknown_layout_is_split_and_says_so(read, form, ending):
    text = laid_out(UNKNOWN[form])
    reading = read(text if ending == "txt" else CONTAINERS[ending](text.split("\n")), f"a.{ending}")
    check(reading.articles)
    assert "was split" in reading.report.files[0].notes[0]
    assert len(read(text, "a.txt", txt_mode="article").articles) == 1


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.md", "## {title}\n\n*{date}*\n\n{text}\n\n"),
        ("a.html", "<article><p>{date}</p><h3>{title}</h3><p>{text}</p></article><p>Share this"),
        ("a.html", "<div><h2><a href='x'>{title}</a></h2><time>{date}</time><p>{text}</div><hr>"),
    ],
)
def test_headings_with_dates_in_markup(read, name, form):
    check(read(laid_out(form), name).articles)


@pytest.mark.parametrize(
    ("form", "option"),
    [
        ("Item {n}\n\n{title}\n\n{text}\n\n", {"article_start": "item 1"}),
        ("Item {n}: {title}\n\n{text}\n\n", {"article_start": "Item 1"}),
        ("{title}\n\n{text}\n\n* * *\n\n", {"article_end": "* * *"}),
        ("{title}\n\n{text}\n\n-----\n\n", {"article_start": "---"}),
    ],
)
def test_many_articles_with_no_dates_are_doubted_until_the_line_is_named(read, form, option):
    text = laid_out(form)
    assert [question.kind for question in read(text, "a.txt").report.questions] == ["split"]
    reading = read(text, "a.txt", **option)
    check(reading.articles, dated=False)
    assert not reading.report.questions
    assert "None of its lines" in read(text, "a.txt", article_end="END").report.questions[0].message


def test_a_list_of_headlines_with_dates_in_some_stays_a_list(read):
    mixed = [f"Brewer {n} warns on profit" + "?" * (n % 7 == 0) for n in range(60)]
    mixed[1::10] = [f"Mill {n} Opens June 4, 2021" for n in range(6)]
    assert read("\n".join(mixed), "a.txt").articles["text"].tolist() == mixed


def test_one_article_with_dates_in_it_stays_one(read):
    text = "The yard's year\n\nPublished 4 June 2021\nUpdated 5 June 2021\n\n" + "\n\n".join(
        paragraph for story in STORIES for paragraph in story.paragraphs
    )
    reading = read(text, "a.txt")
    assert (len(reading.articles), reading.report.questions) == (1, [])


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["start", "end", "both", "text"])))
def test_the_splitter_loses_no_line_and_cuts_only_at_marks(texts):
    lines = [Line(text) for text in texts]

    def starts(line):
        return line.text in ("start", "both")

    def ends(line):
        return line.text in ("end", "both")

    cut = list(pieces(lines, starts, ends))
    assert [line for piece in cut for line in piece] == lines
    assert not any(any(map(starts, own[1:])) or any(map(ends, own[:-1])) for own in cut)
    assert all(ends(own[-1]) or starts(after[0]) for own, after in pairwise(cut))


WORDS = st.sampled_from(
    ["mill", "rose", "body", "of", "2021", "Nestlé", "words", "<BAC>", "a:", "&"]
)
SENTENCES = st.lists(WORDS, min_size=3, max_size=30).map(lambda words: f"The {' '.join(words)}.")
TITLES = st.lists(WORDS, min_size=4, max_size=8).map(
    lambda words: f"Harbour bids {' '.join(words)}"
)
MADE = st.builds(Story, TITLES, st.integers(1, 30), st.lists(SENTENCES, min_size=1, max_size=4))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.lists(MADE, min_size=1, max_size=4),
    st.sampled_from(DATABASES),
    st.sampled_from(["txt", "html", "rtf"]),
)
def test_whatever_a_database_writes_comes_back(read, stories, database, ending):
    check(read(CONTAINERS[ending](list(database(stories))), f"a.{ending}").articles, stories)
