"""Public corpora, downloaded when asked for and checked against pinned checksums."""

import os
import re
import tarfile
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path

import numpy as np

from newsloom.corpus.formats.records import records_table
from newsloom.corpus.load import Loaded, load_tables
from newsloom.corpus.options import ReadOptions
from newsloom.corpus.read import Reading, read_articles, to_articles
from newsloom.errors import NewsloomError

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 20
# The copy of the "by date" archive that scikit-learn uses.
_NEWSGROUPS = "https://ndownloader.figshare.com/files/5975967"
_NEWSGROUPS_SHA256 = "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610"
_SENTFIN = "pyRis/SEntFiN/eba43610fe3cb57a3e5773cd6c037da1f8992ad5/SEntFiN.csv"
_SENTFIN_SHA256 = "570af7ba58f724f3fcc414dd5ba80da5b1a3b342134d76c6ebdf53a32c54a92f"
_WATCHERS = "retarfi/economy-watchers-survey/3a7c7194e2b19294fc4bdf7630177b1fd115f634/data/current"
_WATCHERS_SHA256 = {
    "202001": "48551ecd72e822f1e98ed709ce200b00fe6871baf06afe394085c7f55078a51f",
    "202002": "34e6ba031ad06f9c3cd758605d94c1051d56aa3ba952792618a0b3009f9bf0c3",
    "202003": "dbc6bec3c35927cbe8922dfec6cd93a56086f86684370a0560322be1ac3131e3",
    "202004": "ae98a8d63e43b381861317f7c66efb4f10a7e48a491c0a5935de2b0f45e824d4",
    "202005": "97e2628e9d273ab0f261255c15fb19ee28058fde607dee8f724dcb791918b875",
    "202006": "b4a6a58df913e9851e0db1309f8c1baecf49b77a6991e52253055fa97cb503b8",
    "202007": "93153b6f2a1b00dd4054ad0cb468f17e77cb0c22ca7575cd51737642e74277ac",
    "202008": "a9b073f29ac04195e0e50ef72a3eff9625434bddf320f7097fa1968ae7e827b6",
    "202009": "d2f3254b49445693c0b8c6fc8cf6a7992a062ae4a52040a42690870c8bc42e42",
    "202010": "8a0f815f298ecd0388e35affd8baf653f3c245dbef8b7bb69287b864dfcd9db3",
    "202011": "f45da0c9c93d5d22e8f53e06d80d9690d200caaec7e38d40f842697900e79767",
    "202012": "a22f28c9c95464835ac0d423d1314d6835015ecc66243f579a212e785399994f",
}
_WATCHERS_MARKS = {
    "◎": "positive",
    "○": "positive",
    "□": "neutral",
    "▲": "negative",
    "×": "negative",
}


@dataclass(frozen=True)
class PublicCorpus:
    """A corpus that others made. Show its credit and licence wherever it is offered."""

    title: str
    description: str
    credit: str
    licence: str
    read: Callable[[Path], Reading] = field(repr=False)


def fetch_corpus(name: str, cache_folder: str | os.PathLike[str]) -> Reading:
    """Read one of `PUBLIC_CORPORA`, downloading what the cache folder does not hold yet."""
    corpus = PUBLIC_CORPORA.get(name.lower())
    if corpus is None:
        raise NewsloomError(
            f'There is no public corpus "{name}". Choose from: {", ".join(PUBLIC_CORPORA)}.'
        )
    folder = Path(cache_folder, name.lower())
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NewsloomError(f"Downloads cannot be kept in {folder}: {error.strerror}.") from None
    try:
        reading = corpus.read(folder)
    except (OSError, HTTPException, tarfile.TarError) as error:
        raise NewsloomError(
            f"{corpus.title} could not be downloaded. This computer seems to be offline, or the "
            "server is not answering as it should. Check the connection and try again."
        ) from error
    reading.report.hints.clear()  # A fetch takes no reading options.
    reading.report.notes.append(f"{corpus.title}: {corpus.credit} Licence: {corpus.licence}.")
    return reading


def _download(address: str, sha256: str, folder: Path, name: str = "") -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    name = name or address.rpartition("/")[2]
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    try:
        path = pooch.retrieve(address, f"sha256:{sha256}", name, folder, downloader=downloader)
    except ValueError as error:
        raise NewsloomError(
            f"The download of {name} does not match its checksum, so it was thrown away. "
            "A proxy or a sign-in page may be in the way. Try again on another network."
        ) from error
    return Path(path)


def _sentfin(folder: Path) -> Reading:
    def shared_polarity(decisions: str) -> str:
        # Not parsed as a dictionary: names such as Moody's break the quoting.
        found = set(re.findall(r""":\s*["'](positive|negative|neutral)["']""", decisions))
        return found.pop() if len(found) == 1 else ""

    loaded = load_tables(_download(f"{_HOST}/{_SENTFIN}", _SENTFIN_SHA256, folder))
    cells = loaded.tables[0].cells
    cells["label"] = cells["Decisions"].map(shared_polarity)
    cells["id"] = "sentfin-" + cells.pop("S No.")
    return to_articles(loaded, ReadOptions(text_column="Title"))


def _watchers(folder: Path) -> Reading:
    paths = [
        _download(f"{_HOST}/{_WATCHERS}/{month}.json", sha256, folder)
        for month, sha256 in _WATCHERS_SHA256.items()
    ]
    options = ReadOptions(
        text_column="追加説明及び具体的状況の説明",
        label_column="景気の現状判断",
        date_column="year-month",
        label_map=_WATCHERS_MARKS,
    )
    return read_articles(paths, options)


def _newsgroups(folder: Path) -> Reading:
    archive = _download(_NEWSGROUPS, _NEWSGROUPS_SHA256, folder, "20news-bydate.tar.gz")
    posts = {}
    with tarfile.open(archive) as members:
        for member in members:
            if file := members.extractfile(member):
                posts[member.name.removeprefix("20news-bydate-")] = file.read().decode("latin-1")
    # In scikit-learn's order, so that "the first 10,000 posts" are the same ones everywhere.
    parts = [sorted(name for name in posts if name.startswith(part)) for part in ("train", "test")]
    records = []
    for name in _shuffled(_shuffled(parts[0]) + _shuffled(parts[1])):
        # The headers name the group, and would give the label away.
        headers, _, text = posts[name].partition("\n\n")
        subject = re.search(r"(?m)^Subject: *(.*)", headers)
        title = subject[1] if subject else ""
        records.append({"id": name, "title": title, "text": text, "label": name.split("/")[1]})
    return to_articles(Loaded([records_table("20 Newsgroups", enumerate(records, 1))]))


def _shuffled(names: list[str]) -> list[str]:
    return [names[place] for place in np.random.RandomState(0).permutation(len(names))]


PUBLIC_CORPORA = {
    "sentfin": PublicCorpus(
        "SEntFiN",
        "10,753 English financial headlines. A headline is labelled positive, negative or neutral "
        "where all the companies in it share one polarity.",
        "Made and labelled by Sinha, Kedas, Kumar and Malo.",
        "MIT",
        _sentfin,
    ),
    "watchers": PublicCorpus(
        "Economy Watchers Survey, 2020",
        "A year of Japanese comments on the economy, by month and region, each labelled with its "
        "writer's own judgement.",
        "Cabinet Office of Japan; compiled by Suzuki and Sakaji.",
        "CC BY 4.0",
        _watchers,
    ),
    "newsgroups": PublicCorpus(
        "20 Newsgroups",
        "18,846 English posts, each labelled with one of twenty discussion groups.",
        "Collected by Ken Lang.",
        "not stated",
        _newsgroups,
    ),
}
