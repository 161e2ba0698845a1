"""Downloads, from a server of our own on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.error import URLError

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
    served = SimpleNamespace(body=HEADLINES, paths=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.paths.append(self.path)
            if served.body is not None:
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
        yield served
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


def test_a_wrong_checksum_is_refused_and_nothing_is_kept(server, tmp_path):
    server.body = b"<html>Sign in</html>"
    with pytest.raises(NewsloomError, match="checksum"):
        fetch_corpus("sentfin", tmp_path)
    assert not list((tmp_path / "sentfin").iterdir())


def test_a_dropped_connection_is_said_plainly(server, tmp_path):
    server.body = None
    with pytest.raises(NewsloomError, match="offline"):
        fetch_corpus("sentfin", tmp_path)


def test_newsgroups_lose_the_headers_that_give_the_label_away(tmp_path, monkeypatch):
    posts = SimpleNamespace(
        data=["Newsgroups: sci.space\nSubject: Orbits\n\nHow high is low?"],
        filenames=["x/20news-bydate-train/sci.space/7"],
        target=[0],
        target_names=["sci.space"],
    )
    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", lambda **_: posts)
    article = fetch_corpus("newsgroups", tmp_path).articles.loc[0, "id":"label"]
    assert article.tolist() == ["train/sci.space/7", "Orbits", "How high is low?", "sci.space"]


def test_scikit_learns_fetcher_offline(tmp_path, monkeypatch):
    def offline(*_, **__):
        raise URLError("no network")

    monkeypatch.setattr("sklearn.datasets._twenty_newsgroups._fetch_remote", offline)
    with pytest.raises(NewsloomError, match="offline"):
        fetch_corpus("newsgroups", tmp_path)


def test_an_unknown_name_lists_the_choices(tmp_path):
    with pytest.raises(NewsloomError, match="sentfin, watchers, newsgroups"):
        fetch_corpus("other", tmp_path)
