import pytest

from newsloom.lessons.material import Material
from newsloom.lessons.trained import Trained


@pytest.fixture(scope="session")
def material():
    return Material.sample()


@pytest.fixture(scope="session")
def small(material):
    return Trained.on_the_spot(material, 0)
