"""Recogniser and subtitle files: `readers` make a `Transcript` of each, for `writers` to write."""
