"""A problem whose distributions are given: its numbers, its checks and its Bayes error."""
