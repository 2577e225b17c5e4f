"""Small widgets and drawing that several views share."""
