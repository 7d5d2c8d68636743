"""`python -m genrespark` is the `genrespark` command."""

from genrespark.cli.main import main

main(prog_name="genrespark")
