"""spark-submit jobs/filter_corpus.py INPUT... OUT [options]: the same as `genrespark filter`."""

import sys

from genrespark.cli.main import main

if __name__ == "__main__":
    main(["filter", *sys.argv[1:]], prog_name="genrespark")
