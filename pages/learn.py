"""Learn: how do CD-1 and wake-sleep work?"""

import streamlit as st

from pages.lessons import by_hand, dreams, experiments, parts, source, stack, stepping
from pages.parts import address

_LESSONS = {
    "cd": ("CD-1", stepping.contrastive),
    "wake-sleep": ("Wake-sleep", stepping.wake_sleep),
    "dreams": ("Dreams", dreams.show),
    "stack": ("Through the stack", stack.show),
    "by-hand": ("By hand", by_hand.show),
    "experiments": ("Experiments", experiments.show),
}


def show() -> None:
    if "layer" in st.query_params and "lesson_on" not in st.query_params:  # from the Units page
        address.put(lesson_on="project", dream_layer=address.get("layer"), lit=address.get("unit"))
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", key="lessons"):
            st.title("Learn", width="content", anchor=False)
            lesson = parts.switch(
                "lesson", "Lesson", {key: own[0] for key, own in _LESSONS.items()}
            )
            source.choose()
        _LESSONS[lesson][1]()
