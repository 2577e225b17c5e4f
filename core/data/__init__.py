"""The immutable dataset, its moments, and ways to make one."""
