"""Every action. `context.add` makes one, which the search then finds; menus.py gives the common ones a place."""
