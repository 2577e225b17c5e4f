"""Text, equations and tables as data, and their renderings. Every panel and export reads the same content."""
