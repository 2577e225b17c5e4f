"""A model of pixels, shown as pictures: what it has learnt, what it makes, and what it gets wrong."""
