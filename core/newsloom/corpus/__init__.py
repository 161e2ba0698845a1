"""Files in, a table of articles and a report on what was read out."""
