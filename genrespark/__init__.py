"""Filter and select language-model training text by genre, on Spark."""

__version__ = "0.1.0"
