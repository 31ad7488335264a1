"""Generate a synthetic wiki history, and rated word pairs to study it with.

The German Wikipedia's counts at the growth paper's last date:

    python -m benchmarks.generate OUT --articles 895136 --redirects 547244 \\
        --categories 59453 --revisions 5000000 --parts 16 --compress
"""

from pathlib import Path

import click

from benchmarks.synthetic.files import generate
from benchmarks.synthetic.shape import Shape


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--articles", default=10_000, show_default=True)
@click.option("--redirects", default=6_000, show_default=True)
@click.option("--categories", default=700, show_default=True)
@click.option("--revisions", default=56_000, show_default=True, help="Of all pages together.")
@click.option("--revision-bytes", default=700, show_default=True, help="Mean size of a text.")
@click.option("--seed", default=0, show_default=True)
@click.option("--parts", default=1, type=click.IntRange(min=1), help="Files, written in parallel.")
@click.option("--compress", is_flag=True, help="Write .zst files.")
def main(out: Path, parts: int, compress: bool, **shape: int) -> None:
    """Write a synthetic history and its rated word pairs into the folder OUT."""
    try:
        generated = generate(out, Shape(**shape), parts=parts, compress=compress)
    except ValueError as error:
        raise click.UsageError(str(error)) from error
    for path in [*generated.dumps, generated.pairs]:
        click.echo(path)


if __name__ == "__main__":
    main()
