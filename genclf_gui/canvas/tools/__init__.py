"""One file a tool. A tool only turns a gesture into edits."""
