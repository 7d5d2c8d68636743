"""What `genrespark select` does to one piece or block at a time. Spark only spreads the work."""
