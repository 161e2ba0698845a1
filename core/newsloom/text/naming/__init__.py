"""Words and phrases as people should read them. Start at `phrases.py`."""
