import io

import pandas as pd
import pytest

from newsloom import NewsloomError
from newsloom.corpus.sources import Upload
from newsloom.corpus.watchlist import read_watchlist


@pytest.mark.parametrize(
    "text",
    [
        "Orva, ORV, Big O\nTarn, Inc.\n",
        "Orva;ORV;Big O\n\nTarn\n",
        "Orva\tORV|Big O\nTarn\t\n",
        "name,aliases\nOrva,ORV,Big O\nTarn\n",
        'Sector,Company,Ticker,Aliases,Notes\nOil,Orva,ORV,"Big O",ours\nGas,Tarn,,,\n',
    ],
)
def test_the_usual_layouts_give_the_same_list(text):
    assert read_watchlist(Upload("w.csv", text.encode())) == {"Orva": ["ORV", "Big O"], "Tarn": []}


def test_a_workbook_keeps_a_numeric_code():
    data = io.BytesIO()
    pd.DataFrame({"会社名": ["トヨタ"], "コード": [7203]}).to_excel(data, index=False)
    assert read_watchlist(Upload("w.xlsx", data.getvalue())) == {"トヨタ": ["7203"]}


@pytest.mark.parametrize(
    ("name", "data"), [("w.csv", b"name\n"), ("w.xlsx", b"x"), ("w.pdf", b"x")]
)
def test_a_file_with_no_list_gets_a_message(name, data):
    with pytest.raises(NewsloomError):
        read_watchlist(Upload(name, data))
