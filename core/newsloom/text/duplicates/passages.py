"""Footers, bylines and disclaimers: finding them, and leaving them out.

Much that recurs is news all the same: reprints, quotations, templated stories and stock phrases.
What marks boilerplate is that the rest of the articles that carry it have nothing in common.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from newsloom.text.duplicates.copies import REPLY
from newsloom.text.duplicates.repeats import SHINGLE, Repeat, ShingleIndex
from newsloom.text.duplicates.shingles import first_alike, without_figures
from newsloom.text.tokenize.forms import Kind
from newsloom.text.tokenize.stream import TokenStream, marked_in_each, ranges, stretches
from newsloom.text.tokenize.tokenizer import Tokenizer

_ANY_FIGURE = "#"
_MOST_TOKENS_SEARCHED = 4_000_000  # A larger corpus is searched through an even sample.
_TOKENS_COMPARED = 1_000_000  # at a time
_WITNESSES = 40  # articles read to judge one repeat
_FEWEST_ARTICLES = 5  # Fewer may be reprints of one story.
_LONG = 28  # tokens: more than a stock sentence
_LONG_AMONG_TEMPLATES = 40  # Templated stories share longer runs of real news.

# How often a repeat must occur. Chance repeats grow with the corpus, most of all short ones.
_LONG_ONE_IN = 1000  # articles
_SHORT_ONE_IN = 200
_FEWEST_IF_SHORT = 8
_WIDESPREAD = 0.02  # of the articles: too many for one story, wherever the repeat stands
_COMMON = 0.005  # of the articles: enough to believe in a footer that is longer than its stories

# What boilerplate holds, and what is left beside it.
_LEAST_WORD_SHARE = 0.8  # More figures than this allows make it a table.
_SHORTEST_REST = 4  # tokens: less is a changed headline or date on a copy
_MOST_TIMES_THE_REST = 25  # A repeat that dwarfs the rest by more is the story itself.
_REST_BESIDE_A_LINE = 4  # A byline's story is over this many times its length.

# Where it stands.
_HEAD_TOKENS = 20  # room for a headline before a byline
_TAIL_TOKENS = 12  # room for a sign-off or a link after a footer
_NEARLY_ALL = 0.8  # of the witnesses, since a few always differ

# Whether the witnesses are different stories.
_STOCK_ONE_IN = 400  # articles: wording that is this common is stock wording,
_FEWEST_FOR_STOCK = 4  # if it is also in this many
_STOCK_IN_A_TEMPLATE = 0.3  # Stories with more stock wording than this are templated.
_PAIRS_IN_ONE_TEMPLATE = 0.4  # If nearly all share more of their word pairs, they are one template.
_OPENING_WORDS = 3  # enough to tell two stories' first lines apart
_REPLIES_A_THREAD = 4  # With more replies to each post, the repeat is a quotation from it.

_SENTENCE_BREAK = re.compile(r"[。！？!?|()（）\[\]【】]|\.\W*\s|\s[-–—]+\s|\n\s*\n")


@dataclass(frozen=True)
class Passage:
    """Text that recurs. `terms` is what is matched, with "#" for any figure."""

    text: str
    n_articles: int
    terms: tuple[str, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms", tuple(self.terms))  # JSON hands back a list.


def find_passages(stream: TokenStream, texts: Sequence[str], tokenizer: Tokenizer) -> list[Passage]:
    """The boilerplate of a corpus, commonest first. `stream` is `tokenizer.encode(texts)`."""
    tokenizer = tokenizer.resolve(texts)
    rows = np.flatnonzero((first_alike(stream) == np.arange(len(stream))) & (stream.lengths > 0))
    if len(rows) < _FEWEST_ARTICLES:
        return []
    if (share := _MOST_TOKENS_SEARCHED / stream.lengths[rows].sum()) < 1:
        rows = rows[np.random.default_rng(0).random(len(rows)) < share]
    index = ShingleIndex(stream.take(rows))
    fewest_if_long = max(_FEWEST_ARTICLES, len(rows) // _LONG_ONE_IN)
    fewest_if_short = max(_FEWEST_IF_SHORT, len(rows) // _SHORT_ONE_IN)
    repeats = list(index.repeats(_LONG, fewest_if_long, fewest_if_short))
    found: dict[tuple[str, ...], Passage] = {}
    for repeat in repeats:
        starts = repeat.starts[:: -(-len(repeat.starts) // _WITNESSES)]
        witnesses = [texts[row] for row in rows[index.rows[starts]].tolist()]
        shortest = _shortest_credible(index, repeat, starts)
        if repeat.length < shortest or _is_one_thread(witnesses):
            continue
        start = int(starts[0] - index.stream.offsets[index.rows[starts[0]]])
        skip = _opens_with_sign_off(index, repeat)
        passage = _whole_sentences(tokenizer, witnesses[0], start + skip, repeat.length - skip)
        if passage and len(passage.terms) >= shortest:
            found.setdefault(passage.terms, passage)
    return _count_articles(stream, list(found.values()))


def strip_passages(
    stream: TokenStream, passages: Sequence[Passage], in_place: bool = False
) -> TokenStream:
    """The stream without these passages. An article that is nothing else stays whole."""
    return stream.keep_tokens(outside_passages(stream, passages), in_place) if passages else stream


def outside_passages(stream: TokenStream, passages: Sequence[Passage]) -> NDArray[np.bool_]:
    """Which tokens `strip_passages` keeps."""
    keep = np.ones(len(stream.ids), dtype=bool)
    for passage, starts in zip(passages, _places(stream, passages), strict=True):
        _mark(keep, starts, len(passage.terms), False)
    emptied = (marked_in_each(keep, stream.offsets) == 0) & (stream.lengths > 0)
    for row in np.flatnonzero(emptied).tolist():
        keep[stream.offsets[row] : stream.offsets[row + 1]] = True
    return keep


def _mark(marks: NDArray[np.bool_], starts: NDArray[np.int64], length: int, value: bool) -> None:
    if len(starts):
        sliding_window_view(marks, length, writeable=True)[starts] = value


def _shortest_credible(index: ShingleIndex, repeat: Repeat, starts: NDArray[np.int64]) -> float:
    """How many tokens a repeat with these surroundings needs to pass as boilerplate.

    Infinite if no length would do. `starts` is a sample of its places.
    """
    stream, length = index.stream, repeat.length
    own = index.tokens[repeat.starts[0] : repeat.starts[0] + length]
    words = own[own < len(stream.terms)]
    content = set(words[stream.content[words]].tolist())
    if len(words) < _LEAST_WORD_SHARE * length or len(content) < 2:
        return math.inf  # A table of figures, or nothing that the models would see.

    # The rest of each article: what is neither this repeat nor any long one.
    rows = index.rows[starts]
    lengths = stream.offsets[rows + 1] - stream.offsets[rows]
    rest = ranges(stream.offsets[rows], lengths)
    witness = np.repeat(np.arange(len(rows)), lengths)
    distance = rest - starts[witness]
    outside = ~index.in_long_repeat[rest] & ((distance < 0) | (distance >= length))
    rest, witness, distance = rest[outside], witness[outside], distance[outside]
    before = np.bincount(witness[distance < 0], minlength=len(rows))
    after = np.bincount(witness[distance > 0], minlength=len(rows))
    typical_rest = np.median(before + after)
    if typical_rest < max(_SHORTEST_REST, length / _MOST_TIMES_THE_REST):
        return math.inf  # The repeat is the story, and these are its copies.

    share = len(repeat.starts) / len(stream)
    at_an_edge = np.mean((after <= _TAIL_TOKENS) | (before <= _HEAD_TOKENS)) >= _NEARLY_ALL
    stock = index.frequency[rest] >= max(_FEWEST_FOR_STOCK, len(stream) // _STOCK_ONE_IN)
    among_templates = np.mean(stock) > _STOCK_IN_A_TEMPLATE
    widespread = share >= _WIDESPREAD and len(rows) >= _FEWEST_IF_SHORT
    if length >= _LONG:
        placed = at_an_edge or (widespread and not among_templates)
        likely = placed and (length < typical_rest or share >= _COMMON)
    else:  # A short line that opens a few articles is their headline.
        a_line = _REST_BESIDE_A_LINE * length < typical_rest and before.any()
        likely = at_an_edge and (widespread or a_line)
    if not likely or not _are_different_stories(index, rest, witness, len(rows)):
        return math.inf
    return _LONG_AMONG_TEMPLATES if among_templates else SHINGLE + 1


def _opens_with_sign_off(index: ShingleIndex, repeat: Repeat) -> bool:
    """Whether the first word, like "Reuter", belongs to the stories and not to the footer.

    Then the footer also occurs without it, or it ends most of the stories that have no footer.
    """
    start = repeat.starts[0]
    inside = index.frequency[start : start + repeat.length - SHINGLE + 1]
    if inside[0] < inside[1:].min():
        return True
    stream, first = index.stream, index.stream.ids[repeat.starts[0]]
    closes = np.count_nonzero(stream.ids[stream.offsets[1:] - 1] == first)
    return bool(closes >= max(_FEWEST_ARTICLES, (len(stream) - len(repeat.starts)) / 2))


def _is_one_thread(texts: list[str]) -> bool:
    """Whether these are mostly replies to the same few posts."""
    threads = [reply.group().lower() for text in texts if (reply := REPLY.search(text))]
    few = max(_FEWEST_ARTICLES, len(threads) / _REPLIES_A_THREAD)
    return 2 * len(threads) > len(texts) and len(set(threads)) < few


def _are_different_stories(
    index: ShingleIndex, rest: NDArray[np.int64], witness: NDArray[np.intp], n_witnesses: int
) -> bool:
    """False if the rests share most of their word pairs, as in one template, or their openings."""
    stream = index.stream
    tokens = index.tokens[rest].astype(np.int64)
    pairs = (tokens[:-1] * (len(stream.terms) + 1) + tokens[1:]) * n_witnesses + witness[1:]
    holders = np.unique(np.unique(pairs) // n_witnesses, return_counts=True)[1]
    if holders[holders >= _NEARLY_ALL * n_witnesses].sum() > _PAIRS_IN_ONE_TEMPLATE * holders.sum():
        return False
    is_word = stream.content[stream.ids[rest]]
    words = np.split(tokens[is_word], np.searchsorted(witness[is_word], np.arange(1, n_witnesses)))
    openings = {own[:_OPENING_WORDS].tobytes() for own in words if len(own) >= _OPENING_WORDS}
    return len(openings) >= _FEWEST_ARTICLES


def _whole_sentences(tokenizer: Tokenizer, text: str, start: int, length: int) -> Passage | None:
    """The repeat at token `start` of a text, less the ends of the sentences around it."""
    tokens = tokenizer.spans(text)
    end = start + length

    def opens_sentence(at: int) -> bool:
        if at in (0, len(tokens)):
            return True
        gap = text[tokens[at - 1].end : tokens[at].start]
        new_line = "\n" in gap and not text[tokens[at].start].islower()
        return new_line or bool(_SENTENCE_BREAK.search(gap))

    breaks = list(filter(opens_sentence, range(start, end + 1)))
    if length < _LONG:
        if len(breaks) < 2:
            return None
        start, end = breaks[0], breaks[-1]
    elif breaks:  # A long passage may have been joined on with no full stop, so it loses little.
        initial = text[tokens[start].start]
        if breaks[0] - start <= SHINGLE and not initial.isupper():
            start = breaks[0]
        elif initial.islower() and breaks[0] - start < length / 2:  # It follows a template's slot.
            start = breaks[0]
            if end - start <= _LONG:
                return None
        end = breaks[-1] if end - breaks[-1] <= SHINGLE else end
    tokens = tokens[start:end]
    return Passage(
        text=" ".join(text[tokens[0].start : tokens[-1].end].split()),
        n_articles=0,
        terms=tuple(_ANY_FIGURE if token.kind is Kind.NUMBER else token.term for token in tokens),
    )


def _count_articles(stream: TokenStream, passages: list[Passage]) -> list[Passage]:
    """Count each passage's articles, and drop one that lies only inside longer ones."""
    passages = sorted(passages, key=lambda passage: -len(passage.terms))
    covered = np.zeros(len(stream.ids), dtype=bool)
    counted = []
    for passage, starts in zip(passages, _places(stream, passages), strict=True):
        length = len(passage.terms)
        apart = starts[~covered[starts] | ~covered[starts + length - 1]]
        if len(apart) >= _FEWEST_ARTICLES:
            _mark(covered, starts, length, True)
            rows = np.searchsorted(stream.offsets, starts, side="right")
            counted.append(replace(passage, n_articles=len(np.unique(rows))))
    return sorted(counted, key=lambda passage: (-passage.n_articles, passage.text))


def _places(stream: TokenStream, passages: Sequence[Passage]) -> Iterator[NDArray[np.int64]]:
    """For each passage, the positions in the stream at which it starts."""
    if not passages:
        return
    figure, unknown = len(stream.terms), len(stream.terms) + 1
    wanted = {term for passage in passages for term in passage.terms}
    ids = defaultdict(lambda: unknown, {t: i for i, t in enumerate(stream.terms) if t in wanted})
    ids[_ANY_FIGURE] = figure
    patterns = [np.array([ids[term] for term in passage.terms]) for passage in passages]
    token_of = without_figures(stream)
    # Terms are numbered from about the commonest, so each passage is looked up by its last term in
    # that order. The places of all those terms are gathered in one pass.
    anchors = [int(np.where(own == figure, -1, own).argmax()) for own in patterns]
    is_anchor = np.zeros(unknown + 1, dtype=bool)
    is_anchor[[pattern[at] for pattern, at in zip(patterns, anchors, strict=True)]] = True
    is_anchor = is_anchor[token_of]
    found = [
        own.start + np.flatnonzero(is_anchor.take(stream.ids[own]))
        for own in stretches(len(stream.ids))
    ]
    places = np.concatenate([np.empty(0, np.int64), *found])
    places = places[np.argsort(token_of[stream.ids[places]], kind="stable")]
    anchor_terms = token_of[stream.ids[places]].astype(np.int64)
    for pattern, at in zip(patterns, anchors, strict=True):
        low, high = np.searchsorted(anchor_terms, [pattern[at], pattern[at] + 1])
        after = np.searchsorted(stream.offsets, places[low:high], side="right")
        starts = places[low:high] - at
        inside = (starts >= stream.offsets[after - 1]) & (
            starts + len(pattern) <= stream.offsets[after]
        )
        starts = starts[inside]
        matches = np.zeros(len(starts), bool)
        for first in range(0, len(starts), step := _TOKENS_COMPARED // len(pattern) + 1):
            runs = sliding_window_view(stream.ids, len(pattern))[starts[first : first + step]]
            matches[first : first + step] = (token_of[runs] == pattern).all(axis=1)
        yield starts[matches]
