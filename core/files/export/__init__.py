"""Reports, handouts, predictions and Python modules."""
