"""Exercises: the questions that a problem offers, their answers, marking, and fresh problems from a seed."""
