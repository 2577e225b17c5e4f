"""Dialogs. None blocks the event loop: each is opened, and calls back."""
