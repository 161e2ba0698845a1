"""BLAS is held to one thread during training, and no longer."""

import os
import subprocess
import sys

# Its own process, since BLAS takes its first setting from the environment.
OVERLAPPING = """
from concurrent.futures import ThreadPoolExecutor
from threadpoolctl import threadpool_info
from newsloom.models.compute.threads import own_threads, share

def show(*_):
    print(max(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"))

first, second = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
one, other = own_threads(), own_threads()
show()
first.submit(one.__enter__).result()
second.submit(other.__enter__).result()
show()
first.submit(one.__exit__, None, None, None).result()
second.submit(share, lambda start, stop: start or show(), 100, 1e9).result()
second.submit(other.__exit__, None, None, None).result()
show()
"""


def test_blas_is_restored_when_the_first_thread_in_is_the_first_out():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    shown = subprocess.check_output([sys.executable, "-c", OVERLAPPING], env=environment, text=True)
    before, both_in, second_alone, after = shown.split()
    assert (both_in, second_alone, after) == ("1", "1", before)
