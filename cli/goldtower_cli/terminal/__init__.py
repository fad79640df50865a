"""The terminal client. Output scrolls instead of redrawing, so a whole match stays readable."""
