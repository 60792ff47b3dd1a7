"""Plain text, Markdown, tables and TextGrid."""
