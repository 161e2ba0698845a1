"""The experiment on sparsity shows what it says."""

import re

from newsloom.lessons.experiments import sparsity


def test_sparse_units_are_rarer_and_more_coherent_and_cd_1_helps_them(material):
    finding = sparsity(material, 0)
    dense_on, sparse_on, before, after, _ = map(float, re.findall(r"\d+\.\d+", finding.text))
    assert dense_on > 4 * sparse_on > 0
    assert after < before
    assert finding.bars["Sparse"] > finding.bars["Dense"] + 0.1
