"""The briefing and the digest: each is one HTML file that asks no host for anything."""

import base64
import hashlib
from functools import cache
from math import isnan

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from newsloom.answers.answers import Answers
from newsloom.answers.briefing import Briefing
from newsloom.answers.digest import Digest
from newsloom.answers.health import shown
from newsloom.answers.imports import invented_note
from newsloom.export import appendix
from newsloom.export.sources import Sources


def report_html(answers: Answers, briefing: Briefing) -> str:
    return _page(
        "report.html",
        answers,
        [get_plotlyjs(), _templates().get_template("draw.js").render()],
        briefing=briefing,
        stories=answers.stories,
        map=appendix.period_map(answers, briefing),
        summary=answers.run.summary(),
        appendix=appendix.sections(answers),
    )


def digest_html(answers: Answers, digest: Digest) -> str:
    return _page("digest.html", answers, [], digest=digest)


def _page(template: str, answers: Answers, scripts: list[str], **values: object) -> str:
    # Only these scripts may run. Plotly's WebGL layer compiles code, hence the eval.
    allowed = " ".join([*map(_hash, scripts), "'unsafe-eval'"]) if scripts else "'none'"
    policy = (
        f"default-src 'none'; script-src {allowed}; "
        "style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"
    )
    store = answers.run.store
    notices = [str(own) for own in (invented_note(store), answers.topics.staleness()) if own]
    values |= {"name": store.name, "notices": notices, "sources": Sources(answers)}
    return _templates().get_template(template).render(values, policy=policy, scripts=scripts)


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("newsloom.export"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "records": lambda table: table.to_dict("records"),
        "thousands": "{:,}".format,
        "signed": lambda tone: "–" if isnan(tone) else f"{round(tone, 2) + 0:+.2f}",
        "shown": shown,
        "plotted": _plotted,
    }
    return templates


def _plotted(figure: Figure) -> Markup:
    # The app's template holds placeholder colours, which only the app can fill in.
    figure.update_layout(template="plotly_white", font={"family": "system-ui, sans-serif"})
    return Markup(figure.to_json().replace("<", "\\u003c"))
