"""spark-submit jobs/parse_study.py TREEBANK... OUT [options]: `genrespark parse-study`."""

import sys

from genrespark.cli.main import main

if __name__ == "__main__":
    main(["parse-study", *sys.argv[1:]], prog_name="genrespark")
