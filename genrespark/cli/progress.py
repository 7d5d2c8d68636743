"""Show a job's progress: one line redrawn on a terminal, or a line now and then in a log."""

import sys

import click

from genrespark.corpus.progress import Progress


class ProgressLine:
    """Pass it as `on_progress`, inside a `with` block."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._next_at = 10.0
        self._last: Progress | None = None

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *error: object) -> None:
        if self._last and self._is_terminal:
            click.echo(err=True)
        elif self._last and not error[0]:
            click.echo(describe(self._last), err=True)

    def __call__(self, progress: Progress) -> None:
        self._last = progress
        if self._is_terminal:
            click.echo(f"\r{describe(progress):<78}", err=True, nl=False)
        elif progress.seconds >= self._next_at and progress.share < 1:
            click.echo(describe(progress), err=True)
            self._next_at = progress.seconds + min(progress.seconds, 300)


def describe(progress: Progress) -> str:
    share, documents, size, seconds = progress
    line = f"{min(share, 1):4.0%}  {_clock(seconds)}"
    if size:
        line += f"  {documents:,} documents  {size / 1e6:,.1f} MB  {size / 1e6 / seconds:.1f} MB/s"
    return line + (f"  {_clock(seconds * (1 - share) / share)} left" if 0 < share < 1 else "")


def _clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
