"""The default punctuator: a text encoder, and heads for timing and prosody."""
