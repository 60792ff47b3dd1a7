"""The signal: decoding, speech, jingles and pitch. Import the module that you need."""
