"""What is written for people and for other programs. `formats.py` has the table of formats and their writers."""
