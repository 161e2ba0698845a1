"""The report's charts and tables: its map, and the appendix on the models."""

from dataclasses import dataclass

import pandas as pd
from plotly.graph_objects import Figure

from newsloom.answers import colours, tables
from newsloom.answers.answers import Answers
from newsloom.answers.briefing import Briefing
from newsloom.answers.evaluation import SYNTHETIC
from newsloom.answers.trainings import settings_table
from newsloom.charts import plots, scores

_LINES = 6  # in a chart over time


@dataclass(frozen=True)
class Block:
    """A piece of a section. Two that are `half` as wide stand side by side."""

    title: str = ""
    figure: Figure | None = None
    table: pd.DataFrame | None = None
    text: str = ""
    notice: bool = False
    half: bool = False


def period_map(answers: Answers, briefing: Briefing) -> list[Block]:
    most = tables.MOST_DRAWN
    text = "Each point is an article of the period, near those like it. Hover for headlines."
    text += f" A random {most:,} of the project's are drawn." * (len(answers.run.distinct) > most)
    text += " This is a quick layout: UMAP's map was not ready." * (not answers.run.job.has_map)
    return [Block(figure=briefing.map(most), text=text)] if len(briefing.selected) else []


def sections(answers: Answers) -> dict[str, list[Block]]:
    found = {
        "Topics": _topics(answers),
        answers.guessing.labels().kind.capitalize(): _guesses(answers),
        "Evaluation": _evaluation(answers),
        "Settings": _settings(answers),
    }
    return {title: blocks for title, blocks in found.items() if blocks}


def _topics(answers: Answers) -> list[Block]:
    table = answers.topics.table()[["topic", "name", "articles", "headline"]]
    blocks = [Block(table=table.astype({"topic": "str", "articles": float}))]
    if len(shares := tables.topics_over_time(answers)):
        largest = answers.topics.titles[:_LINES]
        figure = plots.shares_over_time(shares, largest, colours=colours.topic_colours(answers))
        blocks.append(Block("The largest topics over time", figure))
    return blocks


def _guesses(answers: Answers) -> list[Block]:
    """Nothing without labels."""
    if not answers.run.articles["label"].count():
        return []
    mix, guesses = tables.label_mix(answers, answers.run.distinct), answers.guessing.guesses()
    findings, score = answers.polarity, guesses.score if guesses else None
    palette = findings.colours()
    counts = Block("Labels and guesses", plots.label_bars(mix, palette), half=score is not None)
    if score is None:
        blocks = [Block(text="There are too few labels to score any guesses.", notice=True), counts]
    else:
        verdict = f"The guesses are right for {score.guesses.value:.0%} of {score.labels:,} labels"
        blocks = [
            Block(text=f"{verdict} that they did not see. {score.verdict()}", notice=True),
            counts,
            Block("Cross-validated accuracy", plots.accuracy(findings.accuracy()), half=True),
        ]
    if (sides := answers.guessing.contrast()) is not None:
        leaning = (("Words", findings.words(), "word"), ("Topics", findings.units(), "unit"))
        blocks += [
            Block(
                f"{what} that lean", plots.leanings(table, column, sides.names, palette), half=True
            )
            for what, table, column in leaning
            if len(table)
        ]
        blocks.append(Block(text="A grey dot's interval reaches zero: it may be chance."))
    if len(shares := findings.over_time()):
        title = "Over time: labels and guesses, as counted"
        blocks.append(
            Block(title, plots.shares_over_time(shares, list(palette)[:_LINES], colours=palette))
        )
    return blocks


def _evaluation(answers: Answers) -> list[Block]:
    evaluation = answers.evaluation.of()
    blocks = [Block(text=SYNTHETIC, notice=True)] * answers.run.store.synthetic
    blocks.append(Block(text=evaluation.verdict(), notice=True))
    if not evaluation.lack:
        hits = evaluation.table_one().set_index("articles").map("{:.1f}".format).reset_index()
        blocks += [
            Block("Precision at ten", scores.precision(evaluation.retrieval()), half=True),
            Block("Further down the list", scores.precision_recall(evaluation.curves()), half=True),
            Block(text=" ".join(evaluation.notes())),
            Block(
                "Hits in the top ten, before and after encoding (Yanagimoto's Table 1)", table=hits
            ),
            Block("Topics against labels", scores.confusion(evaluation.confusion())),
            Block(table=evaluation.clustering().rename(columns={"nmi": "NMI"})),
        ]
    return [*blocks, Block("Without labels", table=evaluation.health())]


def _settings(answers: Answers) -> list[Block]:
    run = answers.run
    table = settings_table(run.settings)[["Setting", "Value"]]
    half = -(-len(table) // 2)
    versions = ", ".join(f"{name} {number}" for name, number in run.record["versions"].items())
    return [
        Block(table=table[:half], half=True),
        Block(table=table[half:], half=True),
        Block(text=f"Trained on {run.job.created[:10]} with {versions}."),
    ]
