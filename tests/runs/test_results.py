"""Results are written, and large additions are put through the models, a block at a time."""

import numpy as np
import pandas as pd
from scipy import sparse

from newsloom import Project
from newsloom.runs import models
from newsloom.runs.results import read_matrix, write_matrix
from newsloom.storage.files import discard


def test_blocks_are_stored_as_one_matrix(tmp_path):
    counts = np.random.default_rng(0).poisson(0.3, (40, 9)).astype(np.float32)
    counts[10:15], counts[20, 3] = 0, 70_000
    blocks = map(sparse.csr_matrix, np.split(counts, [10, 15, 15]))
    write_matrix(tmp_path, "counts", blocks)
    assert (read_matrix(tmp_path, "counts", (40, 9)).toarray() == counts.clip(max=65_535)).all()
    assert [own.name for own in tmp_path.iterdir()] == ["counts.npz"]


def test_a_large_addition_goes_in_blocks_and_gets_the_same_results(project, news, monkeypatch):
    texts = [
        f"Zq{n % 9}x " + " ".join(own.split()[::-1]) for n, own in enumerate(news["text"][:40])
    ]
    texts += [texts[0] + " ", news["text"][7]]
    titles = [None] * 41 + [news["title"][7]]
    project.add(pd.DataFrame({"id": range(9000, 9042), "title": titles, "text": texts}))
    whole = Project(project.folder).run()
    expected = [
        whole.codes,
        whole.topics,
        whole.copy_of,
        whole.pairs_of(np.arange(len(whole))),
        whole.counts,
        whole.words,
    ]
    assert whole.copy_of[-2:].tolist() == [500, 7]

    discard(whole.job.folder / "results-500")
    monkeypatch.setattr(models, "_BLOCK_BATCHES", 0.001)
    in_memory = Project(project.folder).run()
    assert len(in_memory.results.batches) > 3
    Project(project.folder).catch_up()
    assert len(list(whole.job.folder.glob("results-*"))) == len(in_memory.results.batches)
    for run in (in_memory, Project(project.folder).run()):
        codes, topics, copy_of, pairs, counts, words = expected
        np.testing.assert_allclose(run.codes, codes, atol=1e-4)
        assert (run.topics == topics).all() and (run.copy_of == copy_of).all()
        assert (run.pairs_of(np.arange(len(run))) != pairs).nnz == 0 and sorted(
            run.words
        ) == sorted(words)
        by_word = run.counts[:, np.argsort(run.words)]
        assert (by_word != counts[:, np.argsort(words)]).nnz == 0
