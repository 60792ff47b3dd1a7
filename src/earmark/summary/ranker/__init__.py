"""The default method, `auto`."""
