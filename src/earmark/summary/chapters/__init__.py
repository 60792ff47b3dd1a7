"""Where the subject changes, and what each part is called."""
