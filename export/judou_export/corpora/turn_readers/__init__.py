"""A reader for each layout of labelled turns. `files` chooses between them."""
