"""Where cues and lines break."""
