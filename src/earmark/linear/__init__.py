"""Linear models over hashed n-grams, and the part-of-speech tagger built on them."""
