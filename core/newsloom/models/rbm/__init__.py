"""The stack of RBMs, which gives each article its code. Start at `rbm.py`."""
