"""Everything that a menu can do."""
