import pytest

from newsloom.corpus.options import ReadOptions
from newsloom.corpus.read import read_articles
from newsloom.corpus.sources import Upload


@pytest.fixture(scope="session")
def read():
    """Read one file's content, and check that the report accounts for every row."""

    def read(content, name="news.csv", **options):
        data = content.encode() if isinstance(content, str) else content
        reading = read_articles([Upload(name, data)], ReadOptions(**options))
        report = reading.report
        assert report.rows == len(reading.articles) + report.skipped_rows + report.already_there
        for file in report.files:
            assert file.rows == file.read + sum(group.count for group in file.skipped)
        assert reading.articles["id"].is_unique
        return reading

    return read


@pytest.fixture(scope="session")
def skipped():
    """The first table's skipped rows, by reason."""
    return lambda reading: {group.reason: group.places for group in reading.report.files[0].skipped}
