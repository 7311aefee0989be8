"""Training and scoring punctuators."""
