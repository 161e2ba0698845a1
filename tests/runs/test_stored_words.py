"""Words that were split once are not split again, and give what a fresh reading would."""

import zipfile

import pandas as pd
import pytest

from newsloom.corpus.articles import fingerprints, full_texts
from newsloom.runs.stored_words import kept_splits
from newsloom.storage import files
from newsloom.text.tokenize import splitting
from newsloom.text.tokenize.tokenizer import Tokenizer

ENGLISH = Tokenizer("en").resolve([])


@pytest.fixture
def articles(news):
    odd = pd.DataFrame({"title": [None] * 3, "text": ["円が安い", "", "주가 하락"]}, dtype="str")
    return pd.concat([news[["title", "text"]][:60], odd], ignore_index=True)


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Checks some articles' tokens, and returns how many of the articles had to be split."""
    seen, real = [], splitting.split
    monkeypatch.setattr(splitting, "_SPACED_BATCHES", (5000, 10**6))
    monkeypatch.setattr(splitting, "split", lambda han, own: seen.extend(own) or real(han, own))

    def read(articles, tokenizer=ENGLISH):
        fresh = tokenizer.encode(full_texts(articles))
        seen.clear()
        splits = kept_splits(tmp_path / "derived", articles, fingerprints(articles), tokenizer)
        stream = tokenizer.join(splits, len(articles))
        for name in ("ids", "offsets", "terms", "surfaces", "kinds", "article_languages"):
            assert list(getattr(stream, name)) == list(getattr(fresh, name)), name
        return len(seen)

    return read


def test_only_new_and_corrected_articles_are_split(read, articles):
    assert read(articles[10:]) == 53
    assert read(articles) == 10
    assert read(articles.sample(100, replace=True, random_state=0)) == 0
    assert read(articles.assign(text=["Corrected.", *articles["text"][1:]])) == 1


def test_copies_within_a_piece_and_across_pieces_come_once(read, articles):
    twice = articles.iloc[[0, 0, *range(63), 0]]
    assert (read(twice), read(twice)) == (66, 0)


def test_other_word_lists_reuse_the_words_but_another_analyser_does_not(read, articles, tmp_path):
    read(articles)
    assert read(articles, Tokenizer("de", "all", False, ["oil"], ["per cent"]).resolve([])) == 0
    assert read(articles, Tokenizer("en", han_language="ja").resolve([])) == 63
    assert len(list((tmp_path / "derived").iterdir())) == 1


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:99], lambda data: data.replace(b"e\n", b"x\n")]
)
def test_a_damaged_piece_is_made_again(read, articles, tmp_path, spoil):
    read(articles)
    piece = max(tmp_path.rglob("*.npz"), key=lambda own: own.stat().st_size)
    held = len(files.read_arrays(piece)["fingerprints"])
    piece.write_bytes(spoil(piece.read_bytes()))
    assert (read(articles), read(articles)) == (held, 0)


def test_a_disk_that_takes_nothing_costs_only_time(read, articles, tmp_path):
    (tmp_path / "derived").touch()
    assert (read(articles), read(articles)) == (63, 63)


def test_a_training_keeps_the_words_to_its_owner_and_out_of_a_packed_file(trained, tmp_path):
    [folder] = trained.derived.glob("words-*")
    assert {own.stat().st_mode & 0o077 for own in [folder, *folder.glob("*.npz")]} == {0}
    trained.pack(tmp_path / "out.newsloom")
    assert not [
        name for name in zipfile.ZipFile(tmp_path / "out.newsloom").namelist() if "words-" in name
    ]
