"""What is weighed beside a punctuator's scores: the layout of the input, and a recogniser's own marks."""
