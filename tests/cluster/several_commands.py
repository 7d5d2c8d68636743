"""spark-submit several_commands.py COMMANDS RESULTS: many commands for the price of one driver."""

import json
import sys
from pathlib import Path

from click.testing import CliRunner

from genrespark.cli.main import main

if __name__ == "__main__":
    results = [CliRunner().invoke(main, command) for command in json.loads(sys.argv[1])]
    said = [(result.exit_code, f"{result.output}{result.exception!r}") for result in results]
    Path(sys.argv[2]).write_text(json.dumps(said))
