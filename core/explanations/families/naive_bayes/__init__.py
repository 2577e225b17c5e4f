"""What naive Bayes says."""
