"""All that a run can be asked. Each answer is made on first use, and keeps its own slow results.

An answer is imported only then, so that a command loads no more than it needs.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from newsloom.answers.search import Finder
from newsloom.runs.run import Run
from newsloom.training.job import Job

if TYPE_CHECKING:
    from newsloom.answers.briefing import Briefing
    from newsloom.answers.days import Days
    from newsloom.answers.digest import Digest
    from newsloom.answers.entities import Entities
    from newsloom.answers.evaluation import Evaluations
    from newsloom.answers.filters import Day
    from newsloom.answers.guesses import Guessing
    from newsloom.answers.label_queue import LabelQueue
    from newsloom.answers.map import ArticleMap
    from newsloom.answers.polarity import PolarityResults
    from newsloom.answers.selection import Selected, Selection
    from newsloom.answers.similar.finding import Similar
    from newsloom.answers.stories.stories import Stories
    from newsloom.answers.tone import Tone
    from newsloom.answers.topic_trials import TopicTrials
    from newsloom.answers.topics import Topics
    from newsloom.answers.units import Units


class Answers:
    """A new one takes its place when the articles change. Labels and edits can change under it."""

    def __init__(self, run: Run, finder: Finder) -> None:
        self.run, self.job, self.finder = run, Job(run.job.folder), finder

    def select(self, selection: "Selection") -> "Selected":
        from newsloom.answers.selection import Selected

        return Selected(self, selection)

    @cached_property
    def entities(self) -> "Entities":
        from newsloom.answers.entities import Entities

        return Entities(self)

    @cached_property
    def units(self) -> "Units":
        from newsloom.answers.units import Units

        return Units(self)

    @cached_property
    def topics(self) -> "Topics":
        from newsloom.answers.topics import Topics

        return Topics(self.run)

    @cached_property
    def guessing(self) -> "Guessing":
        from newsloom.answers.guesses import Guessing

        return Guessing(self)

    @cached_property
    def tone(self) -> "Tone":
        from newsloom.answers.tone import Tone

        return Tone(self)

    @cached_property
    def label_queue(self) -> "LabelQueue":
        from newsloom.answers.label_queue import LabelQueue

        return LabelQueue(self)

    @cached_property
    def polarity(self) -> "PolarityResults":
        from newsloom.answers.polarity import PolarityResults

        return PolarityResults(self)

    @cached_property
    def stories(self) -> "Stories":
        from newsloom.answers.stories.stories import Stories

        return Stories(self)

    @cached_property
    def days(self) -> "Days":
        from newsloom.answers.days import Days

        return Days(self.run.stored_articles)

    def briefing(self, since: "Day" = None, until: "Day" = None) -> "Briefing":
        from newsloom.answers.briefing import Briefing

        return Briefing(self, since, until)

    def digest(self, since: "Day", until: "Day" = None) -> "Digest":
        from newsloom.answers.digest import Digest

        return Digest(self, since, until)

    @cached_property
    def similar(self) -> "Similar":
        from newsloom.answers.similar.finding import Similar

        return Similar(self)

    @cached_property
    def map(self) -> "ArticleMap":
        from newsloom.answers.map import ArticleMap

        return ArticleMap(self)

    @cached_property
    def evaluation(self) -> "Evaluations":
        from newsloom.answers.evaluation import Evaluations

        return Evaluations(self)

    @cached_property
    def topic_trials(self) -> "TopicTrials":
        from newsloom.answers.topic_trials import TopicTrials

        return TopicTrials(self.topics)
