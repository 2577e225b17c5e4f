"""What each kind of model says. `table.py` lists the families, and `../family.py` has their defaults."""
