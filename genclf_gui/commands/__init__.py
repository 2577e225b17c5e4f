"""Everything that a menu can do. `context.add` makes an action, and menus.py gives it its place."""
