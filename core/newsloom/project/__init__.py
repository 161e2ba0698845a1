"""The store, the training pipeline, background jobs, and the questions that a run answers."""
