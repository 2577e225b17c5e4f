"""The saved formats, as structs of their own, so that the program's classes can change while the files do not."""
