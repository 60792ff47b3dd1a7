"""The two papers' experiments, on any corpus."""
