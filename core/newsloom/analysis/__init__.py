"""Arrays in, findings out: layouts, rankings, guesses and scores."""
