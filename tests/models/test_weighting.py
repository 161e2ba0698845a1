import numpy as np
from scipy import sparse

from newsloom.models.weighting import tfidf


def test_an_article_whose_words_all_weigh_nothing_is_zero_and_not_nan():
    counts = sparse.csr_matrix(np.array([[2, 0], [1, 3]], np.float32))
    np.testing.assert_allclose(
        tfidf(counts, np.array([0, 1], np.float32)).toarray(), [[0, 0], [0, 1]]
    )
