"""Training the detector of speech and music."""
