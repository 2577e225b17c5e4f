"""Tables in; projects, models, figures and reports out."""
