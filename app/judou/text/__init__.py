"""Pure text handling, shared by serving and training."""
