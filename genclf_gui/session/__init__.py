"""The open document, its undo stack, and the work that keeps the scene up with it.

An edit enters at `Session.apply`, or at `Session.preview` during a drag. The fitter builds its scene, at once or on a
worker thread, and the session then emits `changed`. changes.py tells each view which of its work must be redone.
"""
