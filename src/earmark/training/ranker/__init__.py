"""Training the default summary: its word vectors, networks and title model."""
