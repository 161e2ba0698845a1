"""Everything that happens to a corpus before its vocabulary is chosen, in the right order."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from newsloom.memory import give_back
from newsloom.text.duplicates.copies import group_copies, group_families
from newsloom.text.duplicates.passages import Passage, find_passages, strip_passages
from newsloom.text.tokenize.splitting import Placed
from newsloom.text.tokenize.stream import TokenStream
from newsloom.text.tokenize.tokenizer import Progress, Tokenizer


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """A corpus as the models should see it.

    Read later articles and queries with `strip_passages(tokenizer.encode(texts), left_out)`.
    """

    tokenizer: Tokenizer  # resolved
    stream: TokenStream  # a row for every text, without the passages left out
    passages: list[Passage]  # all that were found
    left_out: list[Passage]
    copy_of: NDArray[np.intp]  # (n_articles,) the lowest row among each article's copies

    @property
    def distinct(self) -> NDArray[np.intp]:
        """One row for each group of copies: the rows to choose words from and to train on."""
        return np.flatnonzero(self.copy_of == np.arange(len(self.copy_of)))

    @cached_property
    def family_of(self) -> NDArray[np.intp]:
        """The lowest row among the stories that share each article's template."""
        return group_families(self.stream, self.copy_of)


def wording(passage: str) -> str:
    """A passage without its figures and spacing: the same whichever article it is quoted from."""
    return re.sub(r"(?<![a-z\d])\d+|\W", "", passage.casefold())


def prepare(
    texts: Sequence[str],
    tokenizer: Tokenizer,
    restored_passages: Iterable[Passage | str] = (),
    progress: Progress | None = None,
    *,
    keep_passages: bool = False,
    splits: Callable[[Tokenizer], Iterable[Placed]] | None = None,
) -> Prepared:
    """Tokenise a corpus, leave out its recurring passages and group its copies.

    `restored_passages` are those that the user put back, or their `text`; `keep_passages` puts back
    all. Copies are judged without any passage, or a long footer would make short stories copies.
    `splits` stands in for `Tokenizer.split`, where the texts may have been split before.

    The tokens are held once, unless a passage is put back, and all else is done in blocks.
    """
    tokenizer = tokenizer.resolve(texts)
    words = splits(tokenizer) if splits else tokenizer.split(texts, np.arange(len(texts)))
    whole = tokenizer.join(words, len(texts), progress)
    give_back()
    passages = find_passages(whole, texts, tokenizer)
    restored = {wording(own if isinstance(own, str) else own.text) for own in restored_passages}
    left_out = [own for own in passages if not keep_passages and wording(own.text) not in restored]
    bare = strip_passages(whole, passages, in_place=left_out == passages)
    copy_of = group_copies(bare, texts)
    stream = bare if left_out == passages else strip_passages(whole, left_out, in_place=True)
    return Prepared(tokenizer, stream, passages, left_out, copy_of)
