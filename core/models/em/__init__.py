"""How a mixture is fitted. Start with `steps.py`, which is EM itself; `search.py` finds it a good start."""
