"""How a mixture is fitted: the rows that EM sees, its two steps, and the search for a good start."""
