"""Settings as the Train page shows them, and training again."""

from dataclasses import asdict, replace

import pytest

from newsloom import NewsloomError
from newsloom.answers.trainings import ADVANCED, TOPICS, settings_line
from newsloom.runs.settings import PRESETS, Settings
from newsloom.storage.edits import WORD_LISTS
from newsloom.training.job import Job

OPTIONS = [TOPICS, *(option for group in ADVANCED.values() for option in group)]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_setting_has_a_control_that_gives_its_value_back(preset):
    values = asdict(Settings.of(preset))
    read = {option.name: option.read(option.written(values[option.name])) for option in OPTIONS}
    assert read == {name: values[name] for name in values.keys() - {"preset", *WORD_LISTS}}


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.name)
def test_nonsense_gets_a_message(option):
    with pytest.raises(NewsloomError, match="nan"):
        option.read("nan")


def test_a_runs_line_names_its_preset_and_only_what_was_changed():
    settings = Settings.of("yanagimoto", n_topics=7, stop_words=("said",))
    assert settings_line(settings) == "Yanagimoto's paper; Topics: 7; Your stop words: said"


def test_training_again_takes_the_runs_settings_and_todays_word_lists(project, monkeypatch):
    monkeypatch.setattr(Job, "start", lambda job: job.end("stopped"))
    first = project.start_training(Settings.of("chang-zhang", n_topics=4, stop_words=("old",)))
    project.edits.set("stop_words", ["bank"])
    assert project.train_again().settings == replace(first.settings, stop_words=("bank",))
    assert project.train_again(1).settings == replace(project.run(1).settings, stop_words=("bank",))
    with pytest.raises(NewsloomError, match="no run 9"):
        project.train_again(9)
