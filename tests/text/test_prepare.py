import json
import random
import tracemalloc
from dataclasses import asdict

import pytest

from newsloom.runs.word_counter import WordCounter
from newsloom.text.duplicates import passages
from newsloom.text.duplicates.passages import Passage, strip_passages
from newsloom.text.prepare import prepare
from newsloom.text.tokenize import splitting, stream
from newsloom.text.tokenize.tokenizer import Tokenizer
from newsloom.text.vectorizer import Vectorizer


def sentence(rng, length, prefix="w", size=2000):
    return " ".join(f"{prefix}{rng.randrange(size)}" for _ in range(length)).capitalize() + "."


FOOTERS = [sentence(random.Random(seed), 55, "legal") for seed in range(3)]
STORY = (
    "Harbour strike ends\nBy Staff Writer\nDock workers returned to the northern terminals on "
    "Monday after unions accepted a wage offer of 4 percent, ending a dispute that had stranded "
    "forty vessels and delayed grain exports for weeks. Freight rates moved above their seasonal "
    "average, brokers reported, while port managers promised extra night shifts to clear the "
    "backlog of containers before winter storms close the channel."
)


def stories(length, size=60, n=400):
    rng = random.Random(1)
    return [sentence(rng, length, f"t{row % 4}w", size) for row in range(n)]


def copies(*texts):
    return prepare(texts, Tokenizer()).copy_of.tolist()


@pytest.mark.parametrize("share", [1, 0.1])
@pytest.mark.parametrize(("length", "size"), [(80, 60), (7, 60), (60, 6)])
def test_footers_change_neither_counts_nor_copies(length, size, share):
    rng = random.Random(2)
    clean = stories(length, size)
    dirty = [f"{text} {rng.choice(FOOTERS)}" if rng.random() < share else text for text in clean]
    before, after = Vectorizer(), Vectorizer()
    assert (before.fit_transform(clean) != after.fit_transform(dirty)).nnz == 0
    assert (before.transform(clean[:9]) != after.transform(dirty[:9])).nnz == 0
    assert (len(before.passages_), len(after.passages_)) == (0, 3)
    assert copies(*dirty) == copies(*clean)


def test_a_passage_can_be_stored_and_put_back():
    texts = [f"{text}\n{FOOTERS[row % 2]}" for row, text in enumerate(stories(7, n=60))]
    first, second = prepare(texts, Tokenizer()).passages
    assert first.n_articles == 30
    assert Passage(**json.loads(json.dumps(asdict(first)))) == first
    restored = prepare(texts, Tokenizer(), [first.text])
    assert restored.left_out == [second]
    assert sorted(set(restored.stream.lengths)) == [7, 62]
    assert len(restored.distinct) == 60
    assert strip_passages(restored.tokenizer.encode([second.text]), [second]).lengths == [55]


def test_a_short_byline_is_left_out():
    texts = [f"{text}\n(Reporting by the markets desk in London)" for text in stories(50, 500)]
    (passage,) = prepare(texts, Tokenizer()).passages
    assert passage.text == "Reporting by the markets desk in London"


def test_stock_sentences_and_quotations_are_not_boilerplate():
    rng = random.Random(3)
    stock = [sentence(rng, 16) for _ in range(100)]
    generated = [" ".join(rng.sample(stock, 5)) for _ in range(400)]
    thread = [f"Re: the strike\n> {FOOTERS[0]}\n{text}" for text in stories(40, n=20)]
    assert prepare(generated, Tokenizer()).passages == []
    assert prepare(thread + stories(50, 500), Tokenizer()).passages == []


def test_reprints_are_copies_and_not_boilerplate():
    reprints = [STORY.replace("Staff Writer", f"Desk{n} Team{n}") for n in range(50)]
    corpus = prepare([*stories(40, n=20), *reprints, *[STORY] * 50], Tokenizer())
    assert corpus.passages == []
    assert corpus.copy_of.tolist() == [*range(20), *[20] * 100]


@pytest.mark.parametrize(("old", "new"), [("4 percent", "5 percent"), ("forty", "fifty")])
def test_a_small_correction_is_a_copy(old, new):
    assert copies(STORY, STORY.replace(old, new)) == [0, 0]


@pytest.mark.parametrize(
    "pair",
    [
        (STORY, STORY.replace("above", "below")),
        (STORY, STORY.replace("accepted", "not accepted")),
        (STORY, "Re: " + STORY.replace("\n", "\n> ") + "\nGood news."),
        ("Acme shares up 5%", "Acme shares down 5%"),
        ("Acme shares up 5%", "Globex shares up 5%"),
        ("Acme shares +5%", "Acme shares -5%"),
        ("???", "!!!"),
    ],
)
def test_different_news_is_not_a_copy(pair):
    assert copies(*pair) == [0, 1]


def test_a_template_makes_one_family_and_keeps_its_body():
    template = (
        "In trading on Monday, shares of {0} crossed above their 200 day moving average of ${1}, "
        "changing hands as high as ${1}.5 per share. {0} shares are currently trading up about "
        "{1}% on the day. The chart shows the one year performance against the moving average."
    )
    texts = [template.format(f"Firm{n}", n) for n in range(40)] + stories(40, n=40)
    corpus = prepare(texts, Tokenizer())
    assert corpus.passages == []
    assert len(corpus.distinct) == 80
    assert corpus.family_of.tolist() == [0] * 40 + list(range(40, 80))


def test_passages_are_stripped_as_a_plain_search_would(monkeypatch):
    monkeypatch.setattr(stream, "_BLOCK_TOKENS", 50)
    monkeypatch.setattr(passages, "_TOKENS_COMPARED", 10)
    rng = random.Random(4)
    texts = [rng.choices(["oil", "gas", "tin", "7", "19"], k=rng.randrange(9)) for _ in range(300)]
    patterns = [("oil", "gas"), ("gas", "#", "tin"), ("#", "#"), ("oil", "comet")]
    whole = Tokenizer().encode([" ".join(words) for words in texts])
    found = strip_passages(whole, [Passage("", 0, own) for own in patterns], in_place=True)
    for row, words in enumerate(texts):
        terms = tuple("#" if word.isdigit() else word for word in words)
        runs = [
            range(at, at + len(own))
            for own in patterns
            for at in range(len(words))
            if terms[at : at + len(own)] == own
        ]
        kept = [word for at, word in enumerate(words) if not any(at in run for run in runs)]
        assert [found.terms[term] for term in found.take([row]).ids] == (kept or words)


def test_the_tokens_are_held_once(monkeypatch):
    """Four bytes a token, and less than as much again for all the work on them."""
    monkeypatch.setattr(stream, "_BLOCK_TOKENS", 5000)
    monkeypatch.setattr(passages, "_MOST_TOKENS_SEARCHED", 30_000)
    monkeypatch.setattr(splitting, "_SPACED_BATCHES", (100_000, 10**6))
    texts = [f"{text} {FOOTERS[0]}" for text in stories(1000, n=1000)]
    prepare(texts[:9], Tokenizer())
    tracemalloc.start()
    corpus = prepare(texts, Tokenizer())
    counter = WordCounter.learn(corpus, 100)
    for blocks in (counter.vocabulary.count_blocks, counter.pair_blocks):
        assert sum(block.shape[0] for block in blocks(corpus.stream)) == len(corpus.family_of)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(corpus.passages) == 1 and peak < 8 * len(corpus.stream.ids)
