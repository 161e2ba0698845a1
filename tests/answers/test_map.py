import numpy as np
import pytest

from newsloom import NewsloomError


def colours(figure):
    return {trace.name: trace.marker.color for trace in figure.data}


def test_the_figure_draws_every_article_once_unless_asked_for_a_sample(trained):
    atlas = trained.answers().map
    for by in atlas.choices():
        rows = np.concatenate([trace.customdata for trace in atlas.figure(by).data])
        assert sorted(rows) == list(range(500))
    assert sum(len(trace.x) for trace in atlas.figure("topic", most=50).data) == 50


def test_a_class_has_its_colour_however_few_are_drawn(trained):
    atlas = trained.answers().map
    for by in ("topic", "sector", "company"):
        assert colours(atlas.figure(by, most=4)).items() < colours(atlas.figure(by)).items()


def test_a_lasso_holds_what_lies_inside_it_on_either_layout(trained):
    atlas = trained.answers().map
    left = np.array([[-1, -1], [0.4, -1], [0.4, 2], [-1, 2]])
    for guided in (False, True):
        assert (atlas.within(left, guided) == (atlas.places(guided)[:, 0] < 0.4)).all()
    assert not np.allclose(atlas.places(), atlas.places(guided=True))


def test_the_calendar_gives_each_article_its_day(trained):
    days, places = trained.answers().map.calendar
    assert days == sorted(set(days))
    assert [days[place] for place in places] == list(trained.articles["date"].dt.strftime("%F"))


def test_an_unknown_colouring_names_the_known_ones(trained):
    with pytest.raises(NewsloomError, match=r"Choose from: .*topic, .*sector"):
        trained.map("nothing")


def test_with_no_labels_it_opens_on_polarity_and_every_class_is_marked_as_a_guess(project):
    project.set_labels(dict.fromkeys(project.ids[project.articles["label"].notna()]))
    answers = project.answers()
    colouring = answers.map.colouring(next(iter(answers.map.choices())))
    names = [colouring.classes[code].name for code in colouring.codes]
    assert names == list("guessed " + answers.tone.polarity)
    assert all(own.guessed for own in colouring.classes) and "guessed" in colouring.note
    assert set(colours(project.map())) == set(names)
