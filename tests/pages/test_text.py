import textwrap

from pages.parts.text import opening, unwrapped

STORY = "Showers continued all week in the cocoa zone, easing the drought since January. " * 3


def test_wrapped_lines_are_joined_and_real_ones_stay():
    wrapped = textwrap.fill(STORY, 64)
    joined = STORY.strip()
    assert unwrapped(f"{wrapped}\n    {wrapped}") == f"{joined}\n    {joined}"
    for text in (f"{STORY}\n{STORY}", "Up\nDown", f"- {STORY[:60]}\n- {STORY[:50]}", ""):
        assert unwrapped(text) == text
    assert unwrapped("客" * 40 + "\n" + "足" * 9) == "客" * 40 + "足" * 9


def test_an_opening_ends_between_words():
    assert opening("Profit\nrose again", 13) == "Profit rose…"
    assert opening("Profit rose", 11) == "Profit rose"
    assert opening("売上が増えている", 3) == "売上が増…"
