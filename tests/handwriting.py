"""Strokes for the pad, and small pictures to learn from."""

from dataclasses import replace

import numpy as np

from core import Dataset

# For each digit, the points of its strokes in a box of 100 × 100
DIGITS = [
    "45,0 28,15 22,50 28,85 50,100 70,80 76,45 68,12 48,0",
    "58,0 42,100",
    "22,28 30,6 55,0 72,20 62,48 20,100 55,94 82,92",
    "25,15 48,0 70,12 62,38 40,48 68,54 76,80 48,100 20,85",
    "22,2 20,35 30,54 72,50; 74,0 68,100",
    "35,0 27,48 52,38 76,58 68,90 42,100 22,86; 36,3 82,2",
    "68,0 42,16 24,50 24,82 48,100 74,82 66,55 42,54 24,72",
    "18,4 80,3 58,50 38,100",
    "68,8 42,0 28,22 58,55 66,85 42,100 25,80 48,48 74,20 66,6",
    "72,8 42,2 24,24 42,44 72,18 60,55 46,100",
]


def strokes_of(text):
    return [np.array([point.split(",") for point in line.split()], float) / 100 for line in text.split(";")]


def bars(background=0.0, ink=1.0):
    """Pictures of 12 × 12, each with a bar of 8 × 2 near its centre, and a little noise."""
    random = np.random.default_rng(0)
    pictures = random.uniform(0, 0.02, (60, 12, 12))
    for at, picture in enumerate(pictures):
        start = 5 + (0, -1, 0, 1, 0)[at % 5]
        upright = picture if at < 30 else picture.T
        upright[2:10, start : start + 2] += 0.98
    values = background + (ink - background) * pictures.reshape(60, -1)
    return replace(Dataset.from_arrays(values, ["upright"] * 30 + ["flat"] * 30), picture=(12, 12))
