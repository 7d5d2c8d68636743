"""Numbers that describe a tagged document."""
