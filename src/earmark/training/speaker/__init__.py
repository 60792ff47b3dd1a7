"""Training the speaker embedding."""
