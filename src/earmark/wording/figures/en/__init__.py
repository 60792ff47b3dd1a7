"""English figures, in the style of the news agencies: words below ten, $1.5 million, 5%, 9:30 a.m., March 31, 2020."""
