"""`genrespark parse-study` for spark-submit."""

import sys

from genrespark.cli.main import main

if __name__ == "__main__":
    main(["parse-study", *sys.argv[1:]], prog_name="genrespark")
