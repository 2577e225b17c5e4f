"""What each tab and each section of a report shows."""
