"""Texts to tokens: languages, analysers, word forms and stop words."""
