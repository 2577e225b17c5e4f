"""Each class's score over the plane, and the ways to turn that into pixels."""
