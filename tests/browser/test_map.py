"""The live map in Chromium: by mouse, finger and keyboard, and through Back and reload."""

import re
import shutil
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

from newsloom import Project
from tests.browser.driver import browsing, choose, lasso, map_points, serving, settle, touch, visit


@pytest.fixture(scope="module")
def served(trained, tmp_path_factory):
    home = tmp_path_factory.mktemp("map")
    Project(shutil.copytree(trained.folder, home / "news")).name_unit(7, "My <b>own</b>")
    with serving(home) as (_, url), browsing(1280, 720, has_touch=True) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(f"{error.message}\n{error.stack}"))
        yield page, f"{url}/map?project=news&run=1"
        assert not errors, "\n".join(errors)


def opened(served, width, height):
    page, url = served
    page.set_viewport_size({"width": width, "height": height})
    page.goto(url)
    map_points(page)
    settle(page)
    return page


@pytest.fixture
def page(served):
    return opened(served, 1280, 720)


def loners(points, count):
    """The points that lie furthest from any other, away from the buttons in the corner."""
    points = points[points["y"] > points["y"].min() + 40]
    apart = np.linalg.norm(points.to_numpy()[:, None] - points.to_numpy(), axis=2)
    return points.iloc[np.argsort(-np.sort(apart)[:, 1])[:count]]


def left_half(points):
    """A lasso's corners, and the rows inside it."""
    xs = np.sort(points["x"])[len(points) // 3 : 2 * len(points) // 3]
    edge = xs[np.diff(xs).argmax() :][:2].mean()
    left, top, bottom = points["x"].min() - 2, points["y"].min() - 2, points["y"].max() + 2
    corners = [(edge, bottom), (left, bottom), (left, top), (edge, top)]
    return corners, list(points.index[points["x"] < edge])


def article(page, row):
    return page.locator(f".st-key-article-{row} .nl-facts").first


def lit(page, count):
    expect(page.locator(".nl-map")).to_have_attribute("data-lit", str(count))
    return list(map_points(page).index)


def listed(page, count):
    expect(page.locator(".st-key-beside").get_by_text(f"{count} articles").first).to_be_visible()


def names(page):
    return {own.inner_text(): own.bounding_box() for own in page.locator(".nl-names span").all()}


def overlap(a, b):
    sides = (("x", "width"), ("y", "height"))
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in sides)


def test_the_zoom_survives_everything_and_a_click_fetches_nothing(page):
    whole = map_points(page)
    page.mouse.move(*whole.median())
    page.mouse.wheel(0, -200)
    expect(page).to_have_url(re.compile("#view="))
    zoomed, fetched = map_points(page), []
    assert 0 < len(zoomed) < len(whole)
    page.on("request", lambda request: fetched.append(request.url))
    first, second = loners(zoomed, 2).index
    for row in (first, second):
        page.mouse.click(*zoomed.loc[row])
        expect(article(page, row)).to_be_visible()
    expect(page.locator("line.nl-tie")).to_have_count(10)
    assert not [url for url in fetched if "map-files" in url]
    choose(page, "Colour by", "Topic")
    assert len([url for url in fetched if "map-files" in url]) == 1
    page.get_by_role("textbox", name="Search").fill("profit")
    page.keyboard.press("Enter")
    expect(article(page, second)).to_have_count(0)
    settle(page)
    found = map_points(page)
    # Another legend changes the map's height, which stretches it and moves points at its edge.
    both = found.index.intersection(zoomed.index)
    assert 0.9 * len(found) < len(both) < len(zoomed)
    assert np.allclose(found["x"][both], zoomed["x"][both], atol=0.1)
    assert found["y"].corr(zoomed["y"]) > 0.99999
    for row in (second, second, first):
        page.go_back()
        settle(page)
        expect(article(page, row)).to_be_visible()
    page.reload()
    expect(article(page, first)).to_be_visible()
    assert np.allclose(map_points(page), zoomed, atol=0.1)
    page.go_back()
    expect(page.locator(".nl-tie")).to_have_count(0)
    assert np.allclose(map_points(page), zoomed, atol=0.1)


def test_a_rerun_that_overtakes_the_first_leaves_the_map_alive(served, trained):
    page, url = served
    held = []
    page.route("**/map-files/map.js", lambda route: held.append(route))
    with page.expect_request("**/map-files/map.js"):
        page.goto(url)
    settle(page)
    choose(page, "Colour by", "Topic")
    expect(page).to_have_url(re.compile("colour="))
    settle(page)
    held[0].continue_()
    page.unroute("**/map-files/map.js")
    assert len(map_points(page)) == len(trained.articles)
    width = page.locator(".nl-stage").bounding_box()["width"]
    page.set_viewport_size({"width": 1500, "height": 720})
    page.wait_for_function(
        f"document.querySelector('.nl-map').live.view.camera.width > {width + 9}"
    )
    visit(page, "Train")  # which must raise no error either


def test_a_failed_fetch_is_said_and_the_next_rerun_mends_it(served):
    page, url = served
    page.route("**/map-files/plotly-*", lambda route: route.abort())
    page.goto(url)
    expect(page.locator(".nl-failed")).to_be_visible()
    page.unroute("**/map-files/plotly-*")
    choose(page, "Colour by", "Topic")
    assert len(map_points(page)) and page.locator(".nl-failed").count() == 0


def test_a_lasso_takes_only_what_shows_and_outlives_an_open_article(page):
    whole = map_points(page)
    page.locator(".nl-legend button", has_text="negative").last.click()
    expect(page).to_have_url(re.compile("hide="))
    shown = map_points(page)
    assert len(shown) < len(whole)
    listed(page, len(shown))
    corners, inside = left_half(shown)
    lasso(page, corners)
    assert lit(page, len(inside)) == inside
    page.get_by_role("button", name="Show all").click()
    expect(page).not_to_have_url(re.compile("hide="))
    listed(page, len(inside))
    row = loners(map_points(page), 1).index[0]
    page.mouse.click(*whole.loc[row])
    expect(article(page, row)).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Close").click()
    listed(page, len(inside))
    assert lit(page, len(inside)) == inside


def test_names_follow_the_zoom_and_cover_neither_each_other_nor_lit_points(page):
    assert page.locator(".nl-names .nl-topic").count() == 8
    assert next(iter(names(page))) == "My <b>own</b>"
    assert page.locator(".nl-names .nl-story").count() == 0
    page.get_by_role("button", name="Zoom in").click()
    expect(page.locator(".nl-names .nl-story").first).to_be_visible()
    page.get_by_role("button", name="Whole map").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a picture").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    corners, inside = left_half(map_points(page))
    lasso(page, corners)
    lit(page, len(inside))
    page.mouse.move(*map_points(page).iloc[0])
    for _ in range(3):
        settle(page)
        dots = [{"x": x, "y": y, "width": 1, "height": 1} for x, y in map_points(page).to_numpy()]
        boxes = list(names(page).values())  # only now that the map is at rest
        assert boxes and not any(overlap(a, b) for a, b in combinations(boxes, 2))
        assert [(box, dot) for box in boxes for dot in dots if overlap(box, dot)] == []
        before = page.url
        page.mouse.wheel(0, -300)
        expect(page).not_to_have_url(before)
    assert page.locator(".nl-names .nl-headline").count() > 0


def test_the_slider_plays_the_period_and_a_pause_selects_it(page, trained):
    page.get_by_role("button", name="Play the period").click()
    page.get_by_role("button", name="Pause").click()
    expect(page).to_have_url(re.compile("until="))
    since, until = page.locator(".nl-slider output").inner_text().split(" to ")
    within = np.flatnonzero(trained.articles["date"].dt.strftime("%F").between(since, until))
    assert 0 < len(within) < 100 and lit(page, len(within)) == list(within)
    listed(page, len(within))
    page.go_back()
    lit(page, 500)


def test_the_keyboard_reaches_an_article_and_a_neighbour_opens_at_its_top(page):
    beside = page.locator(".st-key-beside")
    for place in (0, 7):
        before = page.url
        beside.get_by_role("button", name="Read it").nth(place).press("Enter")
        expect(page).not_to_have_url(before)
        settle(page)
        expect(page.get_by_role("button", name="Close")).to_be_in_viewport()
    page.locator(".nl-stage").press("+")
    expect(page).to_have_url(re.compile(r"#view=0.5,0.5,1.5$"))


def test_fingers_tap_lasso_and_pinch_on_a_phone(served):
    page = opened(served, 390, 844)
    points = map_points(page)
    assert not any(overlap(a, b) for a, b in combinations(names(page).values(), 2))
    for row in loners(points, 2).index:
        touch(page, [points.loc[row]])
        expect(article(page, row)).to_be_in_viewport()
        page.get_by_role("button", name="Close").tap()
        expect(article(page, row)).to_have_count(0)
        settle(page)
        points = map_points(page)
    corners, inside = left_half(points)
    touch(page, corners, pause=0.6)
    assert lit(page, len(inside)) == inside
    x, y = points.median()
    touch(page, [(x - 30, y), (x - 45, y), (x - 60, y)], [(x + 30, y), (x + 45, y), (x + 60, y)])
    expect(page).to_have_url(re.compile(r"#view=.*,(2|2\.0\d*|1\.9\d*)$"))


def test_each_point_is_painted_where_it_is_picked_after_a_resize_or_lost_graphics(page):
    painted = """() => {
        const {lit, lefts, tops, camera} = document.querySelector('.nl-map').live.view;
        const pen = new OffscreenCanvas(camera.width, camera.height).getContext('2d');
        const plot = document.querySelector('.nl-plot .gl-canvas-context');
        pen.drawImage(plot, 0, 0, camera.width, camera.height);
        return camera.width === document.querySelector('.nl-stage').clientWidth
            && lit.every(row => pen.getImageData(lefts[row], tops[row], 1, 1).data[3] > 0);
    }"""
    for width, height in ((1280, 720), (1600, 900), (1600, 700), (390, 844)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(500)
        page.wait_for_function(painted, polling=200, timeout=20_000)
    page.locator(".nl-plot .gl-canvas-context").evaluate(
        "plot => plot.getContext('webgl').getExtension('WEBGL_lose_context').loseContext()"
    )
    page.wait_for_function(painted, polling=200, timeout=20_000)
