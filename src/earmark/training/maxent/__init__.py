"""Training a maximum entropy punctuator."""
