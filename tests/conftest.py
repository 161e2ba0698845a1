import os
import shutil

import pandas as pd
import pytest
from hypothesis import settings

from newsloom import Project
from newsloom.corpus.sample import sample_records

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_home(tmp_path_factory):
    """No test touches the user's projects."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEWSLOOM_HOME", os.fspath(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def news():
    """500 of the sample's articles, some labelled, with dates, companies and sectors."""
    return pd.DataFrame(sample_records(500))


@pytest.fixture(scope="session")
def trained(tmp_path_factory, news, _own_home):
    """A trained project that tests share. Use `project` to change anything."""
    project = Project.create(tmp_path_factory.mktemp("trained") / "news", "News")
    project.add(news)
    project.train(n_topics=8, layer_sizes=(128, 64, 100))
    return project


@pytest.fixture
def project(tmp_path, trained):
    """A copy of `trained`, as the only project in its own home."""
    folder = shutil.copytree(trained.folder, tmp_path / "home" / "news")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEWSLOOM_HOME", os.fspath(folder.parent))
        yield Project(folder)
