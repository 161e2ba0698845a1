"""How well articles are grouped into stories, by B-cubed, with no count given."""

from statistics import harmonic_mean

import numpy as np
import pandas as pd

from benchmarks import output
from benchmarks.corpora import Corpus, source
from benchmarks.output import Options, mean, row, table
from newsloom.analysis.clusters import b_cubed
from newsloom.analysis.stories.grouping import group_stories, subject_codes
from newsloom.analysis.stories.groups import in_days
from newsloom.arrays import Bools, Floats, Ints
from newsloom.models.weighting import has_words


def _stories(corpus: Corpus, codes: Floats) -> Ints:
    """Every article's story, copies included, as the app exports it."""
    distinct, held = corpus.prepared.distinct, has_words(corpus.all_counts)
    days = in_days(corpus.articles["date"])[distinct]
    groups = group_stories(corpus.all_counts[held], codes[held], days[held]).groups
    stories = np.full(len(corpus.articles), -1)
    stories[distinct[held]] = np.where(np.bincount(groups)[groups] > 1, groups, -1)
    return stories[corpus.prepared.copy_of]


def _score(labels: Ints, stories: Ints, among: Bools) -> float:
    return harmonic_mean([float(own[among].mean()) for own in b_cubed(labels, stories)])


def grouping(options: Options) -> None:
    table(
        "B-cubed of the stories",
        *("Corpus", "Headlines", "True stories", "Found", "All", "Tuning half", "Other half"),
        "All, with LSA in place of the code",
    )
    for name in options.corpora:
        corpus = source(options, name).corpus()
        labels = pd.factorize(corpus.articles["label"])[0]
        parts = (labels >= 0, labels % 2 == 0, labels % 2 == 1)
        codes = [
            subject_codes(corpus.encoder(seed).model_, corpus.counts)
            for seed in range(options.seeds)
        ]
        rival = _score(labels, _stories(corpus, corpus.baselines.lsa()), parts[0])
        found = [_stories(corpus, own) for own in codes]
        row(
            *(name, f"{len(labels):,}", labels.max() + 1),
            mean([len(set(own) - {-1}) for own in found], ".0f"),
            *(mean([_score(labels, own, part) for own in found]) for part in parts),
            f"{rival:.3f}",
        )


def main() -> None:
    parts = {"grouping": grouping}
    parser = output.parser_of(parts, __doc__, seeds=2)
    parser.add_argument("--corpora", nargs="+", default=("gnews", "aggregator"))
    output.run(parts, parser)


if __name__ == "__main__":
    main()
