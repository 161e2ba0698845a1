"""Entities against SEntFiN's annotators: are their names found, and is each one's tone right?

DATA_FOLDER holds `SEntFiN.csv`, as it is published.
"""

import re
import tempfile

import numpy as np
import pandas as pd

from benchmarks import output
from newsloom import Project
from newsloom.analysis.tone import NEUTRAL_BAND
from newsloom.answers.answers import Answers
from newsloom.corpus.articles import POLARITIES
from newsloom.text.entities.reading import countries, key_of

# SEntFiN also marks indices, sectors, goods, currencies and public bodies, without saying which.
# A name with one of these words is taken for none of its companies and people. Model-labelled.
_NO_COMPANY = re.compile(
    r"(?i)\b(nifty\d*|sensex|nikkei|ftse|dow|nasdaq|wall street|cnx|500|india inc|fx"
    r"|sebi|rbi|ecb|sat|fmc|opec|tribunal|commission|nhai)\b"
    r"|^(it|fmcg|psus?|omcs?|nbfcs?|brent|gur|chana|aussie|rupiah|rouble)$"
)
_COMMONEST = 200


def _annotations(file: pd.DataFrame) -> pd.DataFrame:
    # Not parsed as a dictionary: names such as Moody's break the quoting.
    pattern = re.compile(r"""["'](.+?)["']:\s*["'](positive|negative|neutral)["']""")
    found = [
        (row, *own) for row, cell in enumerate(file["Decisions"]) for own in pattern.findall(cell)
    ]
    return pd.DataFrame(found, columns=["row", "name", "label"])


def _with_findings(marked: pd.DataFrame, answers: Answers) -> pd.DataFrame:
    """Adds the `entity` that each marked name is, whether it was `found` there, and its `tone`."""
    names = {name: answers.entities.name_of(name) for name in marked["name"].unique()}
    held = answers.entities.held().astype({"name": "str"}).drop_duplicates(["row", "name"])
    held = held[["row", "name", "tone"]].rename(columns={"name": "entity"}).assign(found=True)
    joined = marked.assign(entity=marked["name"].map(names)).merge(held, how="left")
    return joined.assign(found=joined["found"].notna())


def _names(marked: pd.DataFrame, file: pd.DataFrame) -> None:
    names = marked.groupby(marked["name"].str.casefold()).agg(
        name=("name", "first"),
        times=("row", "size"),
        found=("found", "mean"),
    )
    names = names.sort_values("times", ascending=False, kind="stable")
    names = names[names["name"].str.match("[A-Z]")]
    small = set(re.findall(r"\b[a-z]+\b", " ".join(file["Title"])))
    proper = [
        name.split()[-1] not in small
        and name.lower() not in small
        and key_of(name) not in countries()
        and not _NO_COMPANY.search(name)
        for name in names["name"]
    ]
    titles = (f"The {_COMMONEST} commonest", "Found", "Their headlines found")
    output.table("The marked names that are entities in most of their headlines", *titles)
    for title, own in (("Companies and people", names[proper]), ("Names with a capital", names)):
        own = own.head(_COMMONEST)
        shares = own["found"] > 0.5, own["found"]
        output.row(title, *(f"{share.mean():.1%}" for share in shares))


def _tones(marked: pd.DataFrame, answers: Answers) -> None:
    marked = marked.assign(mixed=marked.groupby("row")["label"].transform("nunique") > 1)
    found = marked[marked["found"]]
    titles = ("Names", "The commonest label", "The whole headline's tone", "The name's own clause")
    output.table("Tone of the found names: accuracy (balanced accuracy)", "Headlines", *titles)
    for title, own in (("All", found), ("Whose names differ in label", found[found["mixed"]])):
        guesses = [
            np.full(len(own), own["label"].mode()[0]),
            answers.tone.polarity[own["row"]].to_numpy(),
            np.select(
                [own["tone"] > NEUTRAL_BAND, own["tone"] < -NEUTRAL_BAND], POLARITIES[:2], "neutral"
            ),
        ]
        rights = [own["label"] == guess for guess in guesses]
        scores = [f"{r.mean():.1%} ({r.groupby(own['label']).mean().mean():.1%})" for r in rights]
        output.row(title, f"{len(own):,}", *scores)


def sentfin(options: output.Options) -> None:
    file = pd.read_csv(options.data / "SEntFiN.csv", nrows=options.rows)
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(folder)
        project.add(pd.DataFrame({"id": file.index, "text": file["Title"]}))
        project.train()
        answers = project.answers()
        marked = _annotations(file)
        marked["row"] = project.rows_of(marked["row"].astype(str).tolist())
        marked = _with_findings(marked, answers)
        _names(marked, file)
        _tones(marked, answers)


def main() -> None:
    parts = {"sentfin": sentfin}
    output.run(parts, output.parser_of(parts, __doc__))


if __name__ == "__main__":
    main()
