"""The progress that a training reports."""

import time

from newsloom.models.progress import Progress
from newsloom.training.job import Job, Status
from newsloom.training.tracker import Tracker


def test_the_bar_only_goes_forward_and_the_curves_outlast_a_wait(project):
    job = Job.create(project, project.settings())
    tracker, seen = Tracker(job, None), []
    tracker.plan(job.settings, 500, 200_000, read_aside=False)
    for step in (
        lambda: tracker.learning(Progress("topics", 9, 10, {"free energy": 1.0})),
        lambda: tracker.learning(Progress("topics", 1, 10, {"free energy": 2.0})),
        tracker.waiting,
        lambda: tracker.saving([]),
        lambda: tracker.finishing("Drawing the map"),
    ):
        step()
        seen.append(job.status().fraction)
    assert seen == sorted(seen) and 0 < seen[0] < seen[-1] < 1
    assert len(job.status().curves) == 2


def test_a_whole_number_is_still_a_fraction():
    assert repr(Status(fraction=1).fraction) == "1.0"


def test_the_bar_moves_through_a_step_that_reports_nothing(project):
    job = Job.create(project, project.settings())
    tracker = Tracker(job, (seen := []).append)
    tracker.finishing("Preparing the answers")
    before = job.status().fraction
    with tracker.going_on():
        while job.status().fraction == before:
            time.sleep(0.05)
    assert before < job.status().fraction < 1
    assert len(seen) == 1  # A caller's `watch` is never called from another thread.
