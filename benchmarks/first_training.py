"""The first training of an installation, to UMAP's map, and the second.

Both are `newsloom train` on 2,000 articles. Numba's cache starts empty, in a temporary folder.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks import output
from benchmarks.output import Options, row, table
from newsloom.corpus.sample import sample_records

# The pause lets the command collect its map worker, whose CPU time would otherwise go uncounted.
_PAUSE = 0.5
_COMMAND = (
    f"import sys, time, newsloom.cli as c; code = c.main(); time.sleep({_PAUSE}); sys.exit(code)"
)


def sample(_: Options) -> None:
    table("Training the sample with an empty cache", "Training", "Seconds", "CPU seconds")
    with TemporaryDirectory() as folder:
        articles = Path(folder, "sample.csv")
        pd.DataFrame(sample_records()).to_csv(articles, index=False)
        environment = os.environ | {"NUMBA_CACHE_DIR": folder, "NEWSLOOM_HOME": folder}
        for name in ("First", "Second"):
            began, used = time.perf_counter(), sum(os.times()[2:4])
            arguments = ["train", os.fspath(articles), "--project", os.fspath(Path(folder, name))]
            command = [sys.executable, "-c", _COMMAND, *arguments]
            subprocess.run(command, env=environment, check=True, capture_output=True)
            seconds = time.perf_counter() - began - _PAUSE
            row(name, f"{seconds:.0f}", f"{sum(os.times()[2:4]) - used:.0f}")


def main() -> None:
    parts = {"sample": sample}
    output.run(parts, output.parser_of(parts, __doc__, data=False))


if __name__ == "__main__":
    main()
