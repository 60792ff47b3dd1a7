"""Training what recognition ships."""
