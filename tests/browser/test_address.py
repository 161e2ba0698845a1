"""Back, Forward and reload, on a page that holds one control of each kind."""

import sys

from playwright.sync_api import expect

from tests.browser.driver import browsing, choose, serving, settle, visit

APP = """
import streamlit as st
import pages.learn
from pages.parts import address, navigation, sidebar

def controls():
    view = [
        address.choose("fruit", "Fruit", {"a": "Apple", "b": "Pear"}),
        address.switch("size", "Size", {1: "Small", 2: "Large"}),
        address.text_input("q", "Words"),
        len(address.text_area("pasted", "Text")),
        address.toggle("on", "Lit"),
        str(address.date_input("since", "From")),
        address.tabs("tab", ["One", "Two"])[0],
    ]
    address.put(echo=view[0])
    address.put(second_echo=view[1])
    st.container(key="view").text(repr(view))

pages.learn.show = controls
page = navigation.start()
sidebar.show()
page.run()
"""


def test_each_action_is_one_step_back_and_the_selection_travels(project, tmp_path):
    script = tmp_path / "controls.py"
    script.write_text(APP, encoding="utf-8")
    options = ["--server.address=127.0.0.1", "--server.headless=true", "--server.port"]
    run = ["run", str(script), "--browser.gatherUsageStats=false", *options]
    launch = f"import sys; from streamlit.web.cli import main; main({run!r} + sys.argv[-1:])"
    command = (sys.executable, "-c", launch)
    with serving(project.folder.parent, command) as (_, url), browsing() as page:

        def seen():
            settle(page)
            boxes = [page.get_by_role("textbox", name=name) for name in ("Words", "Text")]
            return [
                page.locator(".st-key-view").inner_text(),
                page.get_by_role("tab", selected=True).inner_text(),
                page.get_by_label("Lit").is_checked(),
                page.get_by_test_id("stDateInput").inner_text(),
                *[box.input_value() for box in boxes],
            ]

        def enter(name, value, key):
            page.get_by_role("textbox", name=name).fill(value)
            page.keyboard.press(key)

        def enter_a_date():
            page.get_by_test_id("stDateInput").get_by_role("spinbutton").first.click()
            page.keyboard.type("19870302")
            page.locator(".st-key-view").click()

        page.goto(f"{url}/learn")
        views = [seen()]
        assert "run=1" in page.url and page.evaluate("history.length") == 2  # with the blank tab
        for act in (
            lambda: choose(page, "Fruit", "Pear"),
            lambda: page.get_by_text("Large").click(),
            lambda: enter("Words", "~oil & gas", "Enter"),
            lambda: enter("Text", "word " * 1000, "Control+Enter"),
            lambda: page.get_by_text("Lit", exact=True).click(),
            enter_a_date,
            lambda: page.get_by_role("tab", name="Two").click(),
        ):
            act()
            expect(page.locator(".st-key-view")).not_to_have_text(views[-1][0])
            views.append(seen())
        assert views[-1][0] == "['b', 2, '~oil & gas', 4999, True, '1987-03-02', 'Two']"
        assert len(page.url) < 250

        visit(page, "Train")
        assert "since=1987-03-02" in page.url and "q=" in page.url and "fruit" not in page.url
        for view in reversed(views):
            page.go_back()
            expect(page.locator(".st-key-view")).to_have_text(view[0])
            assert seen() == view
        for _ in views[1:]:
            page.go_forward()
            settle(page)
        assert seen() == views[-1]
        page.reload()
        assert seen() == views[-1]
