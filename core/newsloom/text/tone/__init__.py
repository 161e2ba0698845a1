"""Good and bad news, read from word lists and a few rules of grammar."""
