"""Articles to tokens, tokens to a vocabulary, and both to sparse counts."""
