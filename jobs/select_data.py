"""spark-submit jobs/select_data.py POOL... OUT [options]: the same as `genrespark select`."""

import sys

from genrespark.cli.main import main

if __name__ == "__main__":
    main(["select", *sys.argv[1:]], prog_name="genrespark")
