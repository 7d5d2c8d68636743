"""The `genrespark` command. A subcommand's module is imported only when it is used."""

import os
import tomllib
import warnings
from importlib import import_module
from typing import IO, Any

import click

from genrespark import __version__
from genrespark.errors import GenresparkError

COMMANDS = (
    "demo",
    "filter",
    "select",
    "classify",
    "report",
    "train",
    "evaluate",
    "train-tagger",
    "perplexity",
    "parse-study",
)


def _read_config(context: click.Context, _: click.Parameter, file: IO[bytes] | None) -> None:
    """Take defaults from the top of a TOML file, and from the table named after the command."""
    if file is None:
        return
    try:
        values = tomllib.loads(file.read().decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise click.UsageError(f"{file.name} is not valid TOML: {error}") from error
    own = {key: value for key, value in values.items() if key not in COMMANDS}
    own |= values.get(context.info_name or "", {})
    options = {
        spelling.removeprefix("--"): option
        for option in context.command.params
        for spelling in option.opts
        if spelling.startswith("--")
    }
    context.default_map = {}
    for key, value in own.items():
        if (option := options.get(key.replace("_", "-"))) is None:
            raise click.UsageError(
                f'{file.name} sets "{key}", which {context.info_name} does not have. '
                f"It has: {', '.join(options)}."
            )
        if isinstance(value, list) and not option.multiple:
            value = ",".join(map(str, value))
        context.default_map[option.name or key] = (
            value if isinstance(value, bool | list) else str(value)
        )


_CONFIG = click.Option(
    ["--config"],
    type=click.File("rb"),
    is_eager=True,
    expose_value=False,
    callback=_read_config,
    help="Read options from this TOML file.",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(
            f"genrespark.cli.{cmd_name.replace('-', '_')}"
        ).command
        if _CONFIG not in command.params:
            command.params.append(_CONFIG)
        command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (GenresparkError, OSError) as error:
            if os.environ.get("GENRESPARK_TRACEBACK"):
                raise
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Filter and select language-model training text by genre, on Spark."""
    # Spark 4 says this of any pandas 3; the tests run that pair.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
