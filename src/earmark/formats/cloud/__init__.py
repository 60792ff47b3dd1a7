"""The cloud recognisers' responses."""
