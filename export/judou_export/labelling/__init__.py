"""Punctuating raw transcripts with an LLM, to make training text."""
