import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsloom.arrays import one_of_each, top_positive


@given(st.lists(st.integers(0, 5), min_size=8, max_size=8), st.lists(st.integers(0, 7)))
def test_one_of_each_keeps_the_first_row_of_every_group(group_of, rows):
    firsts = {}
    for row in rows:
        firsts.setdefault(group_of[row], row)
    assert one_of_each(np.array(rows, int), np.array(group_of)).tolist() == list(firsts.values())


@given(st.lists(st.integers(-9, 9), unique=True), st.integers(0, 12))
def test_top_positive_leaves_out_zero_and_below(scores, count):
    best = sorted((own for own in scores if own > 0), reverse=True)[:count]
    assert [scores[at] for at in top_positive(np.array(scores, float), count)] == best
