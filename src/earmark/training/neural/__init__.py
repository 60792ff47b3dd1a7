"""Training a neural punctuator."""
