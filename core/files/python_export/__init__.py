"""A fitted model as a small Python module that needs only NumPy. Users' text enters it through `repr` alone."""
