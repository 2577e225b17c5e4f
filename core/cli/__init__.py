"""The commands. They need no display and import no Qt."""
