"""Trainable models, and their ONNX graphs."""
