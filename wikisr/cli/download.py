"""`wikisr download`: fetch a wiki's dump without importing it."""

from contextlib import closing
from pathlib import Path

import click


@click.command("download")
@click.argument("wiki")
@click.option("--current", is_flag=True, help="Only each page's current revision, no history.")
@click.option("--date", metavar="DATE", help="The dump's date.  [default: the newest complete]")
@click.option("--mirror", metavar="URL", help="Another server than Wikimedia's own.")
@click.option(
    "--folder",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to save the files.  [default: downloads, in wikisr's data folder]",
)
@click.option("--dry-run", is_flag=True, help="Show the size and the files' URLs; fetch nothing.")
def command(
    wiki: str,
    current: bool,
    date: str | None,
    mirror: str | None,
    folder: Path | None,
    dry_run: bool,
) -> None:
    """Download the dump of WIKI, such as simplewiki, and print each verified file's path.

    Run it again to resume an interrupted download.
    """
    from wikisr.dump.download import find_release

    release = find_release(wiki, current=current, date=date, mirror=mirror)
    click.echo(release, err=True)
    if dry_run:
        click.echo("\n".join(part.url for part in release.parts))
        return
    with closing(release.fetch(folder)) as paths:
        for path in paths:
            click.echo(path)
