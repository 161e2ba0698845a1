"""Feeds, XML, API replies, mail and saved pages."""

import io
import json
import zipfile
from email.message import EmailMessage

import pytest

from newsloom.errors import NewsloomError

TITLES = ["Ferry firm orders boats", "Glassworks hires again"]
TEXTS = ["The firm ordered two boats from R&D Yards.", "The works wants forty more hands."]
DAYS = ["2021-06-04", "2021-06-05"]
ROWS = [list(row) for row in zip(TITLES, TEXTS, DAYS, strict=True)]
RECORDS = [dict(zip(("title", "text", "date"), row, strict=True)) for row in ROWS]


def rows(reading):
    articles = reading.articles.assign(date=reading.articles["date"].dt.strftime("%Y-%m-%d"))
    return articles[["title", "text", "date"]].to_numpy().tolist()


def each(form):
    return "".join(form.format(**record) for record in RECORDS)


XML = {
    "a.rss": "<rss><channel><title>Post</title>"
    + each(
        "<item><title>{title}</title><description>Short.</description><content:encoded><![CDATA["
        "<p>{text}</p><p>Related: <a href='x'>Other</a></p><a href='x'>Continue reading...</a>]]>"
        "</content:encoded><media:content url='x'/><dc:date>{date}</dc:date></item>"
    )
    + "</channel></rss>",
    "a.atom": '<?xml version="1.0" encoding="utf-8"?><feed xmlns="http://www.w3.org/2005/Atom">'
    + each(
        "<entry><title>{title}</title><updated>2022-01-01T00:00:00Z</updated><published>{date}"
        "T09:00:00Z</published><content type='xhtml'><div><p>{text}</p></div></content></entry>"
    )
    + "</feed>",
    "rdf.xml": "<rdf:RDF><channel><title>Post</title></channel>"
    + each(
        "<item><title>{title}</title><description>{text}</description><date>{date}</date></item>"
    )
    + "</rdf:RDF>",
    "factiva.xml": "<r>"
    + each(
        "<ppsarticle><article><headline><paragraph><hlt>{title}</hlt></paragraph></headline>"
        "<publicationDate><date>{date}</date></publicationDate><tailParagraphs><paragraph>{text}"
        "</paragraph></tailParagraphs><wordCount>9</wordCount></article></ppsarticle>"
    )
    + "</r>",
    "a.sgm": '<!DOCTYPE lewis SYSTEM "lewis.dtd">'
    + each(
        "<REUTERS><DATE>{date}</DATE><UNKNOWN>&#5;f</UNKNOWN><TEXT>&#2;<TITLE>{title}</TITLE>"
        "<BODY>{text}\n Reuter\n&#3;</BODY></TEXT></REUTERS>"
    ),
    "records.xml": "<export><made>today</made><items>"
    + each("<item date='{date}'><headline>{title}</headline><body><p>{text}</p></body></item>")
    + "</items></export>",
    "attributes.xml": "<t>" + each('<row title="{title}" text="{text}" date="{date}"/>') + "</t>",
    "fields.xml": "<t>"
    + each(
        "<doc><field name='title'>{title}</field><field name='text'>{text}</field>"
        "<field name='date'>{date}</field></doc>"
    )
    + "</t>",
    "trec.sgml": each(
        "<DOC><DATE>{date}</DATE><HEADLINE>{title}</HEADLINE><TEXT>{text}</TEXT></DOC>"
    ),
}


@pytest.mark.parametrize("name", XML)
def test_feeds_and_xml_records(read, name):
    assert rows(read(XML[name], name)) == ROWS


def test_xml_files_of_one_article_each(read):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, (title, text, day) in enumerate(ROWS):
            codes = "<codes><code code='a'/><code code='b'/></codes>"
            body = f"<title>{title}</title><text><p>{text}</p></text>{codes}"
            archive.writestr(f"{number}.xml", f"<newsitem date='{day}'>{body}</newsitem>")
        archive.writestr("LICENSE", "Use these as you like.")
        archive.writestr("readme.md", "These are two articles.")
    reading = read(file.getvalue(), "a.zip")
    assert rows(reading) == ROWS
    assert reading.report.skipped_files[0].places == ["a.zip/LICENSE", "a.zip/readme.md"]


def test_a_feed_with_no_items_is_no_article(read):
    with pytest.raises(NewsloomError, match="no items"):
        read("<rss><channel><title>All the news of the port</title></channel></rss>", "a.rss")


def test_a_feed_cut_short_says_so(read):
    reading = read(XML["a.atom"][:-40], "a.atom")
    assert "damaged at line 1" in reading.report.files[0].notes[1]


def test_xml_brings_in_no_other_file_and_does_not_swell(read, tmp_path):
    (other := tmp_path / "other.txt").write_text("Not for reading", encoding="utf-8")
    entities = f'<!ENTITY x SYSTEM "{other.as_uri()}"><!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">'
    text = f"<!DOCTYPE r [{entities}]><r><text>The mill &x; opened &b; again</text></r>"
    assert read(text, "a.xml").articles["text"][0] == "The mill &x; opened &b; again"


def reply(records):
    users = [{"description": f"Keen sailor number {n} from the coast"} for n in range(5)]
    return {"status": "ok", "data": records, "includes": {"users": users}}


PAGES = [reply(RECORDS[:1]), {"error": "slow down"}, reply(RECORDS[1:])]
NESTED = [
    {
        "headline": {"main": title, "print_headline": "Other words"},
        "abstract": text,
        "pub_date": day,
    }
    for title, text, day in ROWS
]
REPLIES = {
    "one": json.dumps(reply(RECORDS)),
    "a line each": "\n".join(map(json.dumps, PAGES)),
    "appended": "".join(map(json.dumps, PAGES)),
    "indented": "\n".join(json.dumps(page, indent=1) for page in PAGES),
    "listed": json.dumps(PAGES),
    "lists appended": "".join(json.dumps([record], indent=1) for record in RECORDS),
    "lists listed": json.dumps([[record] for record in RECORDS]),
    "records appended": "".join(json.dumps(record, indent=1) for record in RECORDS),
    "main headline": json.dumps({"response": {"docs": NESTED}}),
    "wrapped hits": json.dumps({"hits": {"hits": [{"_source": record} for record in RECORDS]}}),
    "own comments": json.dumps(
        [own | {"comments": [{"text": "I like it"}] * 3} for own in RECORDS]
    ),
    "a list a company": json.dumps({"FERRY": RECORDS[:1], "GLASS": RECORDS[1:]}),
    "titled feeds": "\n".join(
        json.dumps({"title": "The Post on line", "items": [r]}) for r in RECORDS
    ),
    "wide records": json.dumps(
        [{"data": r | dict.fromkeys(map(str, range(60)), 1)} for r in RECORDS]
    ),
    "long biographies": json.dumps(
        [{"post": r, "user": {"description": f"{r['text']} " * 9}} for r in RECORDS]
    ),
    "cut short": json.dumps(
        [
            {"title": TITLES[0], "content": f"{TEXTS[0]} [+1200 chars]", "date": DAYS[0]},
            {"title": TITLES[1], "content": None, "description": TEXTS[1], "date": DAYS[1]},
        ]
    ),
}


@pytest.mark.parametrize("form", REPLIES)
def test_the_right_list_and_fields_of_replies(read, form):
    assert rows(read(REPLIES[form], "a.json")) == ROWS


def test_what_a_reply_holds_besides_is_reported(read):
    notes = read(REPLIES["appended"], "a.json").report.files[0].notes
    assert notes[:2] == [
        "The articles are in data. Left out: includes.users.",
        "These of its replies hold no articles: 2.",
    ]


def test_a_list_of_one_record_gives_columns(read):
    records = [{"text": text, "info": [{"who": "Firm", "sentiment": "pos"}]} for text in TEXTS]
    assert read(json.dumps(records), "a.json").articles["label"].tolist() == ["positive"] * 2


def message(title, text, day, subtype="plain"):
    mail = EmailMessage()
    mail["Subject"], mail["Date"] = title, f"{day[-2:]} Jun 2021 09:00 +0000"
    mail.set_content(text, subtype=subtype, charset="iso-8859-1", cte="quoted-printable")
    return mail


def test_mail(read):
    mail = message(TITLES[0], f"<style>p {{}}</style><p>{TEXTS[0]}</p>", DAYS[0], "html")
    mail.add_attachment(b"x", "application", "pdf", filename="chart.pdf")
    reading = read(bytes(mail), "a.eml")
    assert rows(reading) == ROWS[:1]
    assert "chart.pdf" in reading.report.files[0].notes[0]
    box = b"\n".join(b"From desk Fri Jun  4 09:00:00 2021\n" + bytes(message(*r)) for r in ROWS)
    assert rows(read(box, "a.mbox")) == ROWS


STORY = [f"{TEXTS[0]} Its owner gave reason number {n} for it, and went on." for n in range(5)]
PAGE = (
    f"<html hidden><head><title>{TITLES[0]} | The Post</title><script type='application/ld+json'>"
    '{"datePublished": "2021-06-04T05:50:00+09:00"}</script></head><body><div class="menu">'
    + "".join(f"<a href='/{n}'>Section {n}</a> " for n in range(9))
    + f"</div><article><h1>{TITLES[0]}</h1><p>\x03{'</p><p>'.join(STORY)}</p></article>"
    + "<div class='related'>"
    + each("<article><h3><a href='/x'>{title} too</a></h3><p>{date}</p><p>Read it.</p></article>")
    + "</div></body></html>"
)


@pytest.mark.parametrize("name", ["a.html", "a.mht"])
def test_a_saved_page_gives_its_story_title_and_day(read, name):
    reading = read(PAGE if name == "a.html" else bytes(message("", PAGE, DAYS[1], "html")), name)
    assert rows(reading) == [[TITLES[0], "\n".join(STORY), DAYS[0]]]
    assert not reading.report.questions


@pytest.mark.parametrize(
    ("encoding", "text"), [("euc-jp", "船を発注した。"), ("big5", "訂購新船。")]
)
def test_a_page_in_the_encoding_that_it_declares(read, encoding, text):
    page = f"<html><meta charset='{encoding}'><p>{text}</p></html>".encode(encoding)
    assert read(page, "a.html").articles["text"].tolist() == [text]


@pytest.mark.parametrize("name", ["a.xml", "a.rss", "a.eml", "a.mht", "a.rtf", "a.html", "a.sgm"])
@pytest.mark.parametrize(
    "data", [b"", b"<a></a>", b"{\\rtf1 \\u99999999 \\'", b"\xd0\xcf\x11\xe0\0"]
)
def test_a_file_with_nothing_in_it_is_named_or_read(read, name, data):
    try:
        assert len(read(data, name).articles) == 1
    except NewsloomError as error:
        assert name in str(error)
