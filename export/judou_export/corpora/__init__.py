"""Where training text comes from, and how it is read."""
