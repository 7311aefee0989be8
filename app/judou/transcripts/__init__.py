"""Recogniser and subtitle file formats."""
