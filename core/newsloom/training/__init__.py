"""Training a run: the pipeline, the worker that carries it out, and its status."""
