"""The Helmholtz machine, whose units are topics. Start at `wake_sleep.py`."""
