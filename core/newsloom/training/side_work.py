"""The processes that work beside a training, on cores that the models leave idle."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from subprocess import Popen

from newsloom.arrays import Floats, Ints
from newsloom.errors import NewsloomError
from newsloom.runs.word_counter import WordCounter
from newsloom.storage.files import (
    discard,
    draft_beside,
    make_private_folder,
    whole,
    write_arrays_whole,
    writing,
)
from newsloom.training.job import Job
from newsloom.training.processes import start_worker

# With more bytes of text than this, these processes' memory matters more than the seconds saved.
_LARGE_CORPUS = 100_000_000
# With less, counting each article as some more, reading the texts does not repay a process.
_SMALL_CORPUS, _BYTES_AN_ARTICLE = 10_000_000, 1500
_CODES = "codes.npz"


class SideWork(ExitStack):
    """Leaving this context ends the processes."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job
        self._mapper: Popen[bytes] | None = None
        self._reader: Popen[bytes] | None = None

    @property
    def reads_texts(self) -> bool:
        return self._reader is not None

    def begin(self, articles: int, text_bytes: int) -> None:
        """Start now whatever is worth it, so that its imports and compiling are over in time."""
        if text_bytes >= _LARGE_CORPUS:
            return
        self._scratch = make_private_folder(self.enter_context(draft_beside(self._job.derived)))
        self.start_map(str(articles), os.fspath(self._scratch / _CODES))
        if text_bytes + _BYTES_AN_ARTICLE * articles >= _SMALL_CORPUS and (os.cpu_count() or 1) > 1:
            with writing(self._scratch):
                self._reader = self._ended_later(start_worker("read", self._scratch))

    def hand_over(self, counter: WordCounter) -> None:
        """The tone and names in the texts need nothing else, so they are read from now on."""
        discard(self._job.derived)  # An attempt that was stopped may have had another counter.
        if self._reader:
            with whole(self._scratch / "counter") as draft:
                counter.save(make_private_folder(draft))

    def hand_codes(self, codes: Floats, copy_of: Ints) -> None:
        """The map needs nothing else, so it is drawn while the topics are found."""
        if self._mapper:
            write_arrays_whole(self._scratch / _CODES, {"codes": codes, "copy_of": copy_of})

    def wait_for_texts(self, meanwhile: Callable[[], object]) -> None:
        """If the reader fails, catching up does what it left undone."""
        while self._reader and self._reader.poll() is None:
            meanwhile()
            time.sleep(0.05)

    def start_map(self, *early: str) -> None:
        """Unless it has started. `early` are how many articles to get ready for, and their file."""
        if not self._mapper:
            with writing(self._job.folder):
                child = start_worker("map", self._job.folder, *early)
            self._mapper = self._ended_later(child)

    def wait_for_map(self, meanwhile: Callable[[], object]) -> None:
        while self._mapper and self._mapper.poll() is None and not self._job.has_map:
            meanwhile()
            time.sleep(0.05)
        if not self._job.has_map:
            log = (self._job.folder / "map.log").read_text(encoding="utf-8", errors="replace")
            cause = (log.strip().splitlines() or ["its process was ended"])[-1]
            raise NewsloomError(f"The models are ready, but UMAP could not draw the map: {cause}")

    def _ended_later(self, child: Popen[bytes]) -> Popen[bytes]:
        self.callback(child.wait)
        self.callback(child.kill)
        return child
