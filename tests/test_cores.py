"""Work that is shared among the cores gives what one core would."""

import os

import numpy as np
import pandas as pd

from newsloom import Project
from newsloom.cores import on_every_core
from newsloom.corpus import articles
from newsloom.text.prepare import prepare
from newsloom.text.tokenize import stream
from newsloom.text.tokenize.tokenizer import Tokenizer
from newsloom.text.vocabulary import choose_vocabulary, hashed_pairs


def test_results_keep_their_order_and_a_few_batches_start_no_process():
    assert list(on_every_core(lambda number: -number, range(9))) == [-n for n in range(9)]
    assert set(on_every_core(lambda _: os.getpid(), range(3))) == {os.getpid()}


def test_the_size_of_a_batch_changes_no_answer(project, monkeypatch):
    before, found = project.table(), project.search("oil OR bank")
    for derived in (project.derived, project.run().derived):
        derived.rename(derived.with_name("aside"))
    monkeypatch.setattr(articles, "_BATCH_BYTES", 40_000)
    Project(project.folder).catch_up()
    again = Project(project.folder)
    pd.testing.assert_frame_equal(again.table(), before)
    pd.testing.assert_frame_equal(again.search("oil OR bank"), found)


def test_the_size_of_a_block_of_tokens_changes_no_count(news, monkeypatch):
    def counted():
        texts = articles.FullTexts(pd.concat([news[:80], news[:5].assign(text="", title=None)]))
        prepared = prepare(texts, Tokenizer())
        counts = choose_vocabulary(prepared.stream, 500).counts(prepared.stream)
        return counts.toarray(), hashed_pairs(prepared.stream, 999).toarray(), prepared.family_of

    whole = counted()
    monkeypatch.setattr(stream, "_BLOCK_TOKENS", 150)
    assert all(map(np.array_equal, counted(), whole))
