"""Projects, models and problems as files. Only the structs here and in the families are written."""
