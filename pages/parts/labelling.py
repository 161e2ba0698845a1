"""The queue of articles to label, and how good the guesses are."""

import streamlit as st

from newsloom.answers import tables
from newsloom.answers.label_queue import DRAWN_FIRST, POLARITIES, LabelQueue, Offer
from newsloom.answers.labels import FEWEST_TO_SCORE
from newsloom.answers.polarity import Kind
from newsloom.charts import plots
from newsloom.project import Answers
from pages.parts import address, cards, outputs

_SCORING = (
    "Five-fold cross-validation, with 95% intervals. Copies and stories from one template stay in "
    "one fold. Articles that the queue picked for being hard teach the guesses, but are not scored."
)
_PATIENCE = 0.1  # seconds between looks at a refit


def show(answers: Answers, kind: Kind) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        _queue(answers)
    with right:
        accuracy(answers, kind)


def _offer(answers: Answers) -> Offer | None:
    """The article whose label was just undone, or else the queue's next."""
    queue, undone = answers.label_queue, st.session_state.get("undone")
    if undone and undone.id == address.get("again") and (again := queue.again(undone)):
        return again
    return queue.next(address.many("skipped"))


def _skip(offer: Offer) -> None:
    address.put(again=None, skipped=[*address.many("skipped"), offer.id])


def _undo(queue: LabelQueue) -> None:
    offer = st.session_state["undone"] = queue.undo()
    address.put(again=offer and offer.id)


def _queue(answers: Answers) -> None:
    queue, offer = answers.label_queue, _offer(answers)
    # The buttons come first, so that they stay under the pointer from one article to the next.
    with st.container(horizontal=True):
        if offer is not None:
            for key, label in enumerate(POLARITIES, 1):
                st.button(
                    label.capitalize(),
                    key=f"{label} {offer.id}",  # A late second click must not label the next one.
                    shortcut=str(key),
                    on_click=queue.give,
                    args=(offer, label),
                )
            st.button("Skip", type="tertiary", on_click=_skip, args=(offer,))
        st.button(
            "Undo",
            icon=":material/undo:",
            type="tertiary",
            disabled=not queue.can_undo,
            on_click=_undo,
            args=(queue,),
        )
    if offer is None:
        st.success("Every article has a polarity, or was skipped.")
    else:
        with st.container(border=True):
            cards.card(answers, offer.row, length=None, polarity=False)
        reason = (
            "Drawn at random, to score the guesses fairly."
            if offer.origin == "random"
            else "Picked because its tone is unclear, and it is like many others."
        )
        st.caption(
            f"{reason} Its guess is hidden, so as not to sway you. Labels are saved at once."
        )
    if len(given := queue.given()):
        # Drawn only while it is open: thousands of texts would slow every click.
        listed = st.expander(f"Your labels ({len(given):,})", key="your labels", on_change="rerun")
        if listed.open:
            with listed:
                outputs.table(given, "your labels")


def accuracy(answers: Answers, kind: Kind) -> None:
    """The refit runs in another thread. The last figures stay up, and a click ends the wait."""
    st.subheader("How good are the guesses?", anchor=False, help=_SCORING)
    waiting = st.empty()
    while not answers.guessing.refitted(kind, _PATIENCE):
        waiting.caption("Learning from the labels…")
    guesses = answers.guessing.guesses(kind)
    if guesses is None or (score := guesses.score) is None:
        drawn = len(answers.guessing.labels(kind).scored_rows)
        waiting.info(
            f"**Unchecked.** Label about {DRAWN_FIRST} articles drawn at random ({drawn} so far). "
            f"A score needs {FEWEST_TO_SCORE} different stories, and two different labels."
        )
    else:
        waiting.caption(f"Scored on {score.labels:,} labels that the guesses did not see.")
        st.metric("Right", f"{score.guesses.value:.0%}", label_visibility="collapsed")
        outputs.chart(plots.accuracy(answers.polarity.of(kind).accuracy()), "accuracy")
        st.caption(score.verdict())
        if guesses.taught_by < len(guesses.labels.rows):
            st.caption(f"The guesses learn from a sample of {guesses.taught_by:,} labels.")
    if len(mix := tables.label_mix(answers, answers.run.distinct, kind)):
        outputs.chart(plots.label_bars(mix, answers.polarity.of(kind).colours()), "mix")
