"""spark-submit jobs/train_tagger.py ARGS: the same as `genrespark train-tagger ARGS`."""

import sys

from genrespark.cli.main import main

if __name__ == "__main__":
    main(["train-tagger", *sys.argv[1:]], prog_name="genrespark")
