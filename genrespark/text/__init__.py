"""From raw text to tagged tokens."""
