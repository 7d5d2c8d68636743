"""Options and messages."""
