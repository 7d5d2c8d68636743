"""spark-submit jobs/train_model.py ARGS: the same as `genrespark train ARGS`."""

import sys

from genrespark.cli.main import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]], prog_name="genrespark")
