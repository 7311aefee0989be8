"""From tag scores to triples."""
