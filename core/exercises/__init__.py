"""Exercises: questions about a model, their answers and marking, fresh ones from a seed, and a lesson's steps."""
