"""The densities p(x | C), one to a file."""
