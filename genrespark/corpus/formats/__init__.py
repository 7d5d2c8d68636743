"""One reader a format. Each has `read(part, columns)`, which gives chunks and bad records."""
