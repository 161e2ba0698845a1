"""The words that the models will see, and the analyst's say in them."""

import re

import streamlit as st

from newsloom.answers.wording import LANGUAGES, counted
from newsloom.answers.words import WordPreview, restoring
from newsloom.project import Project
from pages.parts import address, current, navigation, outputs, picks, text

_MOST_PASSAGES = 50
_LISTS = {
    "stop_words": ("Your stop words", "Left out, in all their inflections. One a line."),
    "keep_words": (
        "Words and compounds to keep",
        "Always in the vocabulary. Several words on one line, such as “interest rate”, become one.",
    ),
}


def preview(project: Project) -> WordPreview:
    with st.spinner("Splitting the articles into words"):
        return project.words()


def sample_note(words: WordPreview) -> str:
    """Empty if every article was read."""
    note = f"From a random {len(words.rows):,} of the {words.total:,} articles; training reads all."
    return note if words.is_sample else ""


def show(project: Project) -> None:
    words = preview(project)
    languages = words.languages
    if len(languages) > 1:
        named = ", ".join(f"{LANGUAGES[code]} ({count:,})" for code, count in languages.items())
        st.info(
            f"The articles are in several languages: {named}. The map and the topics will group "
            "them by language first. For topics within a language, give each its own project."
        )
    left, right = st.columns([3, 2], gap="large")
    with left, text.mistakes_shown():
        _vocabulary(words)
    with right:
        _own_lists(project)
    _passages(project, words)


def _vocabulary(words: WordPreview) -> None:
    table = words.words()
    st.subheader(f"Vocabulary: {counted(len(table), 'word')}", anchor=False)
    st.caption(
        "What the next training will see by default, most informative first. "
        f"{sample_note(words)} Any article's own tokens are under Browse."
    )
    question = "Why is this word missing?"
    if typed := address.text_input("word", question, placeholder="Type a word")[:200]:
        text.notice(words.explain(typed))
        alike = table[table["word"].str.contains(typed, case=False, regex=False)]
        table = alike if len(alike) else table
    outputs.table(
        table.rename(columns=str.title),
        "vocabulary",
        height=min(len(table), 9) * 30 + 38,
        row_height=30,
    )


def _own_lists(project: Project) -> None:
    st.subheader("Your own lists", anchor=False)
    stored = project.edits.word_lists()
    with st.form(f"word lists {project.folder.name}", border=False):
        typed = {
            name: st.text_area(label, "\n".join(stored[name]), height=120, help=explanation)
            for name, (label, explanation) in _LISTS.items()
        }
        if st.form_submit_button("Save the lists"):
            for name, lines in typed.items():
                entries = (entry.strip() for entry in re.split(r"[\n\t、，]|,(?!\d)", lines))
                project.edits.set(name, list(dict.fromkeys(filter(None, entries))))
            st.rerun()
    run = current.run()
    if run and any(getattr(run.settings, name) != own for name, own in stored.items()):
        st.caption(f"Run {run.number} was trained with other lists. Yours apply to the next run.")
        navigation.link("train", "Train again")


def _passages(project: Project, words: WordPreview) -> None:
    st.subheader("Recurring passages", anchor=False)
    passages = words.passages()
    if passages.empty:
        st.caption("No footer, byline or disclaimer recurs across these articles.")
        return
    st.caption(
        "Footers, bylines and disclaimers are left out of what the models see. The articles "
        "themselves keep them. Put back any that is really news, before the next training."
    )

    def put_back(passage: str, key: str) -> None:
        restored = project.edits.word_lists()["restored_passages"]
        changed = restoring(restored, passage, st.session_state[key])
        project.edits.set("restored_passages", changed)

    picks.pager("passages", len(passages), _MOST_PASSAGES)
    shown = passages.iloc[picks.page("passages", len(passages), _MOST_PASSAGES)]
    for passage, count, restored in shown.itertuples(index=False):
        switch, size, quote = st.columns([2, 2, 10], vertical_alignment="center")
        key = f"put back {project.folder.name} {hash(passage)}"
        st.session_state[key] = restored
        switch.toggle("Put back", key=key, on_change=put_back, args=(passage, key))
        size.write(counted(count, "article"))
        with quote:
            text.quiet(" ".join(passage.split())[:600])
    outputs.download(lambda: passages, "recurring passages")
