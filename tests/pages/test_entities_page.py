"""The Entities page and the panel at awkward addresses, without a browser."""

import pytest

from tests.pages.test_pages import html, open_page


@pytest.mark.parametrize(
    "address",
    [
        {"show": "Time", "by": "entity", "per": "year"},
        {"show": "Time", "by": "column:gone", "names": "999"},
        {"show": "Stories", "kind": "country"},
        {"show": "Who", "entity": "Nobody"},
        {"show": "Words", "q": "profit*"},
        {"show": "Articles", "order": "worst", "page": "999"},
    ],
)
def test_any_view_opens_on_an_entity(project, address):
    assert "nl-total" in html(open_page("entities", **address))


@pytest.mark.parametrize(
    ("address", "says"),
    [
        ({"q": "(oil"}, "not closed"),
        ({"since": "2025-05-01", "until": "2025-01-01"}, "Swap them"),
        ({"topic": "99"}, "no topic 99"),
    ],
)
def test_a_faulty_selection_gets_a_message_and_no_count(project, address, says):
    shown = html(open_page("entities", **address))
    assert says in shown and "nl-total" not in shown


@pytest.mark.parametrize("address", [{"q": "nowhere1"}, {"kind": "watched"}])
def test_an_empty_list_says_what_to_do(project, address):
    assert "No name fits" in open_page("entities", **address).info[0].value
