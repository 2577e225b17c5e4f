"""Figures for publication, drawn by matplotlib from the same scene as the canvas."""
