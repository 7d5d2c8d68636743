"""The genre model: fitting, scoring, storage and evaluation."""
