"""Tables as people save them: file → cells (`Table`) → `Dataset`, or rows for a fitted model."""
