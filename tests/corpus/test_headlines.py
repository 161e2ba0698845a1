import pandas as pd

from newsloom.corpus.articles import headlines, to_choose_from


def test_a_title_to_choose_from_is_whole_and_a_texts_start_is_not():
    long = "Profit rose " * 10 + "again"
    articles = pd.DataFrame({"title": [long, None, "A\nB"], "text": ["", long, ""]}, dtype="str")
    cut = long[:90] + "…"
    assert headlines(articles).tolist() == [cut, cut, "A B"]
    assert to_choose_from(articles).tolist() == [long, cut, "A B"]
