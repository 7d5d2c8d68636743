"""spark-submit jobs/evaluate_model.py ARGS: the same as `genrespark evaluate ARGS`."""

import sys

from genrespark.cli.main import main

if __name__ == "__main__":
    main(["evaluate", *sys.argv[1:]], prog_name="genrespark")
