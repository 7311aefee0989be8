"""Finding the listed values that a misheard one may be. Knows nothing of slots or taggers."""
