"""The external collection: a user's archive, indexed for feedback and background."""
