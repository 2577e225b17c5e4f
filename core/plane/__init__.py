"""A fitted model seen on a plane. The canvas and the exported figures both draw from a `Scene`."""
