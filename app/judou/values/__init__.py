"""Spoken numbers, times and money: read as typed values, or written in figures."""
