"""Widgets that several views share: ordinary controls, and the views of text, tables and charts."""
