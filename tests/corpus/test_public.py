"""Downloads, from a server of our own on loopback."""

import hashlib
import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from newsloom.corpus import public
from newsloom.corpus.public import fetch_corpus
from newsloom.errors import NewsloomError

HEADLINES = b"""S No.,Title,Decisions,Words
1,Acme's profit doubles,{'Acme's': 'positive'},3
2,Acme gains as Bolt slips,"{'Acme': 'positive', 'Bolt': 'negative'}",5
3,Acme and Bolt slip,"{'Acme': 'negative', 'Bolt': 'negative'}",4
"""


@pytest.fixture(autouse=True)
def server(monkeypatch):
    served = SimpleNamespace(body=HEADLINES, paths=[], stalled=False)
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.paths.append(self.path)
            if served.stalled:
                over.wait()
            elif served.body is not None:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(served.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(public, "_HOST", f"http://127.0.0.1:{http.server_port}")
        monkeypatch.setattr(public, "_SENTFIN_SHA256", hashlib.sha256(HEADLINES).hexdigest())
        monkeypatch.setattr(public, "_NEWSGROUPS", f"http://127.0.0.1:{http.server_port}/posts")
        yield served
        over.set()
        http.shutdown()


def test_sentfin_is_labelled_where_entities_agree_and_downloaded_once(server, tmp_path):
    reading = fetch_corpus("sentfin", tmp_path)
    assert reading.articles["label"].fillna("").tolist() == ["positive", "", "negative"]
    assert reading.articles["id"][0] == "sentfin-1"
    assert "Licence: MIT" in reading.report.lines()[-1]
    assert fetch_corpus("SEntFiN", tmp_path).articles.equals(reading.articles)
    assert len(server.paths) == 1


def test_the_survey_has_polarity_and_dates(server, tmp_path, monkeypatch):
    fields = ("id", "year-month", "景気の現状判断", "追加説明及び具体的状況の説明")
    rows = [(f"c{n}", "202004", mark, f"客が{n}人来た。") for n, mark in enumerate("◎○□▲×")]
    server.body = json.dumps([dict(zip(fields, row, strict=True)) for row in rows]).encode()
    checksums = {"202004": hashlib.sha256(server.body).hexdigest()}
    monkeypatch.setattr(public, "_WATCHERS_SHA256", checksums)
    articles = fetch_corpus("watchers", tmp_path).articles
    assert articles["label"].tolist() == ["positive"] * 2 + ["neutral"] + ["negative"] * 2
    assert set(articles["date"].astype("str")) == {"2020-04-01"}


@pytest.mark.parametrize("name", public.PUBLIC_CORPORA)
def test_a_wrong_checksum_is_refused_and_nothing_is_kept(server, tmp_path, name):
    server.body = b"<html>Sign in</html>"
    with pytest.raises(NewsloomError, match="checksum"):
        fetch_corpus(name, tmp_path)
    assert not list((tmp_path / name).iterdir())


@pytest.mark.parametrize("name", public.PUBLIC_CORPORA)
@pytest.mark.parametrize("stalled", [False, True], ids=["dropped", "stalled"])
def test_a_failed_connection_is_said_plainly(server, tmp_path, monkeypatch, name, stalled):
    monkeypatch.setattr(public, "_TIMEOUT_SECONDS", 0.1)
    server.body, server.stalled = None, stalled
    with pytest.raises(NewsloomError, match="not answering"):
        fetch_corpus(name, tmp_path)


def test_newsgroups_lose_the_headers_that_give_the_label_away(server, tmp_path, monkeypatch):
    post = tmp_path / "20news-bydate-train" / "sci.space" / "7"
    post.parent.mkdir(parents=True)
    post.write_bytes(b"Newsgroups: sci.space\nSubject: Orbits\n\nHow high is low, se\xf1or?")
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(post.parents[1], post.parents[1].name)
    server.body = packed.getvalue()
    monkeypatch.setattr(public, "_NEWSGROUPS_SHA256", hashlib.sha256(server.body).hexdigest())
    articles = fetch_corpus("newsgroups", tmp_path).articles
    assert articles[["id", "title", "text", "label"]].to_numpy().tolist() == [
        ["train/sci.space/7", "Orbits", "How high is low, señor?", "sci.space"]
    ]


def test_an_unknown_name_lists_the_choices(tmp_path):
    with pytest.raises(NewsloomError, match="sentfin, watchers, newsgroups"):
        fetch_corpus("other", tmp_path)
