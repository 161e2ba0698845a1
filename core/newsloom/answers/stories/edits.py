"""The analyst's names and merges of stories.

A story's number means nothing in another run. So an edit remembers a few typical articles of each
story that it is about, and applies to whichever story holds most of them.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

EDITS = "stories"  # a list, oldest first, of {"stories": [[key, ...], ...], "name": text or None}
ANCHORS = 7  # articles remembered of a story


@dataclass
class StoryEdits:
    """What the edits mean for one run's stories."""

    merged_into: dict[int, int] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)
    named_by: dict[int, int] = field(default_factory=dict)  # the story that each rename is about

    @classmethod
    def apply(cls, edits: Sequence[Mapping[str, Any]], story_of: Mapping[Any, int]) -> "StoryEdits":
        """An edit merges its stories into the first, and may name it."""
        result = cls()
        for place, edit in enumerate(edits):
            stories = [result._holder(keys, story_of) for keys in edit["stories"]]
            if not (found := [story for story in stories if story >= 0]):
                continue
            kept = found[0]
            for other in set(found) - {kept}:
                result._merge(other, kept)
            if edit["name"]:
                result.names[kept] = edit["name"]
                result.named_by[place] = kept
        return result

    def _holder(self, keys: Sequence[Any], story_of: Mapping[Any, int]) -> int:
        stories = [story for key in keys if (story := story_of.get(key, -1)) >= 0]
        votes = Counter(self.merged_into.get(story, story) for story in stories)
        return votes.most_common(1)[0][0] if votes else -1

    def _merge(self, other: int, kept: int) -> None:
        moved = [story for story, into in self.merged_into.items() if into == other]
        self.merged_into |= dict.fromkeys([other, *moved], kept)
        if other in self.names:
            self.names.setdefault(kept, self.names.pop(other))
