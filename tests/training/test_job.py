"""A job is alive for as long as a process holds its lock."""

import subprocess
import sys

import psutil
import pytest

from newsloom import NewsloomError, Project
from newsloom.training import job as jobs

HOLDER = """
import sys
from newsloom import Project
from newsloom.training.job import Job
project = Project(sys.argv[1])
job = Job.create(project, project.settings())
print(flush=True)
input()
"""


def test_a_job_lives_as_long_as_its_process_whatever_the_clock_does(tmp_path, monkeypatch):
    project = Project.create(tmp_path)
    command = [sys.executable, "-c", HOLDER, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        monkeypatch.setattr(psutil.Process, "create_time", lambda _: 0.0)
        monkeypatch.setattr(jobs, "_SECONDS_TO_EXIT", 0)
        job = project.jobs()[0]
        assert job.status().active
        with pytest.raises(NewsloomError, match="training already"):
            job.start()
        assert job.status().active
        holder.kill()
    assert job.status().state == "failed" and "ended without finishing" in job.status().reason
