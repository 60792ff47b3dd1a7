"""Subtitle and caption files."""
