"""One module for each question that a page or a command asks. Nothing here writes."""
