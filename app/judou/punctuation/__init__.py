"""From label scores to marks and sentences."""
