"""The functions for Python callers. genclf/__init__.py lists the names that `import genclf` offers."""
