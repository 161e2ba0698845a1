"""A run's findings as one HTML file, which opens offline and asks no host for anything."""

import base64
import hashlib
from dataclasses import asdict
from html import escape

import pandas as pd
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from newsloom.answers import tables
from newsloom.answers.answers import Answers
from newsloom.answers.evaluation import SYNTHETIC
from newsloom.answers.health import shown
from newsloom.answers.imports import invented_note
from newsloom.charts import plots, scores
from newsloom.runs.run import Run

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1e2230; background: white;
       max-width: 68rem; margin: 2rem auto; padding: 0 1.5rem; overflow-wrap: break-word }
h2 { margin-top: 3rem; border-bottom: 1px solid #d9dce6 }
h3 { font-size: 1rem; margin: 1.5rem 0 0.5rem }
nav a { color: #4355c4; margin-right: 1.2rem }
table { border-collapse: collapse; font-size: 14px; margin: 1rem 0 }
th, td { text-align: left; vertical-align: top; padding: 0.3rem 1.2rem 0.3rem 0;
         border-bottom: 1px solid #e8eaf1 }
.quiet { color: #626879; font-size: 14px }
.notice { background: #eef0fb; border-left: 4px solid #5b6ee1; padding: 0.7rem 1rem }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(22rem, 1fr)); gap: 0 2rem }
.pair > div { min-width: 0 }
"""
_DRAW = """
for (const source of document.querySelectorAll("script.figure")) {
  const figure = JSON.parse(source.textContent);
  const isMap = figure.layout.dragmode === "pan";
  Plotly.newPlot(source.previousElementSibling, figure.data, figure.layout, {
    responsive: true, displaylogo: false, showSendToCloud: false,
    displayModeBar: isMap ? "hover" : false, modeBarButtonsToRemove: ["select2d", "lasso2d"],
  });
}
"""
_TOPICS_OVER_TIME = 6


def report_html(answers: Answers) -> str:
    run = answers.run
    sections = {
        "Map": _map(answers),
        "Topics": _topics(answers),
        answers.guessing.labels().kind.capitalize(): _polarity(answers),
        "Evaluation": _evaluation(answers),
        "Settings": _settings(run),
    }
    name, scripts = escape(run.store.name), (get_plotlyjs(), _DRAW)
    # Only these two scripts may run. Plotly's WebGL layer compiles code, hence the eval.
    policy = (
        f"default-src 'none'; script-src {' '.join(map(_digest, scripts))} 'unsafe-eval'; "
        "style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"
    )
    lines = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<link rel="icon" href="data:,"><title>{name}</title><style>{_STYLE}</style></head>',
        f"<body><h1>{name}</h1>",
        _text(" ".join([f"A Newsloom report on {len(run):,} articles.", *run.summary()])),
        _text(invented_note(run.store), "notice") if run.store.synthetic else "",
        "<nav>" + "".join(f'<a href="#{each}">{each}</a>' for each in sections) + "</nav>",
        *(f'<h2 id="{title}">{title}</h2>' + "\n".join(own) for title, own in sections.items()),
        *(f"<script>{script}</script>" for script in scripts),
        "</body></html>",
    ]
    return "\n".join(lines)


def _digest(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _text(text: str, kind: str = "quiet") -> str:
    return f'<p class="{kind}">{escape(text)}</p>'


def _table(table: pd.DataFrame) -> str:
    head = "".join(f"<th>{escape(name[:1].upper() + name[1:])}</th>" for name in table.columns)
    rows = ("".join(f"<td>{escape(shown(cell))}</td>" for cell in row) for row in table.to_numpy())
    return f"<table><tr>{head}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _figure(title: str, figure: Figure) -> str:
    # The app's template holds placeholder colours, which only the app can fill in.
    figure.update_layout(template="plotly_white", font={"family": "system-ui, sans-serif"})
    data = figure.to_json().replace("<", "\\u003c")
    source = f'<script class="figure" type="application/json">{data}</script>'
    return f"<div><h3>{escape(title)}</h3><div></div>{source}</div>"


def _pair(*parts: str) -> str:
    return f'<div class="pair">{"".join(parts)}</div>'


def _map(answers: Answers) -> list[str]:
    run = answers.run
    drawn = f" A random {tables.MOST_DRAWN:,} are drawn." * (len(run.distinct) > tables.MOST_DRAWN)
    quick = " This is a quick layout: UMAP's map was not ready." * (not run.job.has_map)
    return [
        _text(f"Each point is an article, near those like it. Hover for headlines.{drawn}{quick}"),
        _figure("By topic", answers.map.figure("topic", most=tables.MOST_DRAWN)),
    ]


def _topics(answers: Answers) -> list[str]:
    layer = answers.units.layer()
    units = layer.overview()
    table = pd.DataFrame(
        {
            "topic": layer.titles(),
            "articles": answers.topics.sizes.astype(float),
            "share": units["use"].map("{:.0%}".format),
            "words": units["words"].map(", ".join),
            "example": answers.topics.table()["headline"],
        }
    )
    parts = [_table(table)]
    if len(shares := tables.topics_over_time(answers)):
        figure = plots.shares_over_time(shares, layer.titles()[:_TOPICS_OVER_TIME])
        parts.append(_figure("The largest topics over time", figure))
    return parts


def _polarity(answers: Answers) -> list[str]:
    run = answers.run
    mix, guesses = tables.label_mix(answers, run.distinct), answers.guessing.guesses()
    if mix.empty:
        return [_text("No article has a label, so there is nothing to say about polarity.")]
    findings, score = answers.polarity, guesses.score if guesses else None
    counts = _figure("Labels and guesses", plots.label_bars(mix))
    if score is None:
        parts = [_text("There are too few labels to score any guesses.", "notice"), counts]
    else:
        verdict = f"The guesses are right for {score.guesses.value:.0%} of {score.labels:,} labels"
        parts = [
            _text(f"{verdict} that they did not see. {score.verdict()}", "notice"),
            _pair(counts, _figure("Cross-validated accuracy", plots.accuracy(findings.accuracy()))),
        ]
    title, by = ("Labels as dots, and guesses as rings", "guess") if score else ("Labels", "label")
    parts.append(_figure(title, answers.map.figure(by, most=tables.MOST_DRAWN)))
    if (sides := answers.guessing.contrast()) is not None:
        leaning = (("Words", findings.words(), "word"), ("Topics", findings.units(), "unit"))
        figures = [
            _figure(f"{what} that lean", plots.leanings(table, column, sides.names))
            for what, table, column in leaning
            if len(table)
        ]
        parts += [_pair(*figures), _text("A grey dot's interval reaches zero: it may be chance.")]
    if len(shares := findings.over_time()):
        title = "Over time: labels and guesses, as counted"
        parts.append(_figure(title, plots.shares_over_time(shares)))
    return parts


def _evaluation(answers: Answers) -> list[str]:
    run = answers.run
    evaluation = answers.evaluation.of()
    parts = [_text(SYNTHETIC, "notice")] * run.store.synthetic
    parts.append(_text(evaluation.verdict(), "notice"))
    if not evaluation.lack:
        parts += [
            _pair(
                _figure("Precision at ten", scores.precision(evaluation.retrieval())),
                _figure("Further down the list", scores.precision_recall(evaluation.curves())),
            ),
            _text(" ".join(evaluation.notes())),
            "<h3>Hits in the top ten, from word counts to the code (Yanagimoto's Table 1)</h3>",
            _table(evaluation.table_one().set_index("articles").map("{:.1f}".format).reset_index()),
            _figure("Topics against labels", scores.confusion(evaluation.confusion())),
            _table(evaluation.clustering().rename(columns={"nmi": "NMI"})),
        ]
    return [*parts, "<h3>Without labels</h3>", _table(evaluation.health())]


def _settings(run: Run) -> list[str]:
    def spelt(value: object) -> str:
        if isinstance(value, tuple):
            return ", ".join(map(str, value)) or "none"
        return "automatic" if value is None else str(value)

    values = asdict(run.settings) | {"n_topics": len(run.topic_model.units)}
    table = pd.DataFrame({"setting": list(values), "value": map(spelt, values.values())})
    half = -(-len(table) // 2)
    versions = ", ".join(f"{name} {number}" for name, number in run.record["versions"].items())
    return [
        _pair(_table(table[:half]), _table(table[half:])),
        _text(f"Trained on {run.job.created[:10]} with {versions}."),
    ]
