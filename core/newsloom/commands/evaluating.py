"""The `evaluate` command."""

import argparse
import json
import textwrap

from newsloom.commands.output import show, write


def run_evaluate(args: argparse.Namespace) -> None:
    from newsloom.answers.health import shown
    from newsloom.project import Project

    evaluation = Project(args.project).evaluate(args.run, args.kind)
    figures = evaluation.to_dict()
    if args.json:
        write([json.dumps(figures, ensure_ascii=False), "\n"])
        return
    parts = [textwrap.fill(line, 100) for line in (figures["verdict"], *figures["notes"])]
    tables = {
        "Same label in the top ten (P@10), and the code's lead": evaluation.retrieval(),
        "Hits in the top ten, from word counts to the code": evaluation.table_one(),
        "Topics against labels": evaluation.clustering(),
        "Without labels": evaluation.health()[["measure", "value"]],
    }
    for title, table in tables.items():
        if not table.empty:
            digits = "{:.1f}".format if "rose" in table else "{:.3f}".format
            table = table.map(shown) if "value" in table else table
            parts.append(f"{title}\n{table.to_string(index=False, float_format=digits)}")
    show("\n\n".join(parts))
