"""The transcripts that editing programs and podcast feeds exchange."""
