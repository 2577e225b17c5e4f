"""What `import genclf` adds for Python callers: reading, evaluating, plotting and opening the window."""
