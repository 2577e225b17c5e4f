"""The tabs on the right, and the lesson above them."""
