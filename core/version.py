"""The release's number, which the build reads from here."""

__version__ = "3.0.0"
