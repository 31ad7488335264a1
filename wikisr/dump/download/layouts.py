"""Where Wikimedia's two layouts keep a dump, and how each says that it is complete."""

import datetime
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from wikisr.dump.download.mirror import MAX_CONNECTIONS, Client, Mirror, MissingFileError
from wikisr.dump.download.release import Release
from wikisr.dump.download.transfer import Part
from wikisr.dump.names import DumpName, Kind, natural_order, wiki_at
from wikisr.errors import DownloadError, UsageError

# The legacy layout's jobs, best first, each with a pattern for the names of its files.
_JOBS = {
    "history": {
        "metahistory7zdump": r"-pages-meta-history\d*\.xml.*\.7z",
        "metahistorybz2dump": r"-pages-meta-history\d*\.xml.*\.bz2",
    },
    "current": {
        "articlesdump": r"-pages-articles\d*\.xml.*\.bz2",
        "articlesmultistreamdump": r"-pages-articles-multistream\d*\.xml.*\.bz2",
        "metacurrentdump": r"-pages-meta-current\d*\.xml.*\.bz2",
    },
}
_DATED_LINK = re.compile(r"""href=["'](?:[^"'>]*/)?(\d{8}|\d{4}-\d\d-\d\d)/?["']""", re.IGNORECASE)
_CHECKSUM = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_CHECKSUM_LINE = re.compile(r"(\w+) +\*?(?:\./)?(.+)")
_ARCHIVES = (".7z", ".bz2")
_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,200}")


class _Listed(NamedTuple):
    """A file as a server lists it, not yet trusted."""

    folder: str
    name: str
    checksum: str
    size: int | None = None


def find_release(
    wiki: str,
    *,
    current: bool = False,
    date: str | datetime.date | None = None,
    mirror: str | None = None,
) -> Release:
    """Return a wiki's newest complete dump, or that of `date`: its history or current revisions."""
    wiki, wanted, server = _wiki_name(wiki), _dump_date(date), Mirror.parse(mirror)
    kind: Kind = "current" if current else "history"
    with ThreadPoolExecutor(MAX_CONNECTIONS) as pool, Client(server) as client:
        legacy = f"{client.url}/{wiki}"
        exports = f"{client.url}/other/mediawiki_content_{kind}/{wiki}"
        for day in [wanted] if wanted else _dates(client, legacy, exports):
            offers = _legacy_offers(client, f"{legacy}/{day:%Y%m%d}", f"{wiki}-{day:%Y%m%d}", kind)
            offers += _export_offers(client, f"{exports}/{day}/xml")
            for offer in sorted(filter(None, offers), key=lambda files: not _is_7z(files)):
                with suppress(MissingFileError):  # a mirror that is still copying this dump
                    parts = pool.map(lambda file: _part(client, file, kind), _in_order(offer))
                    return Release(wiki, day, kind, tuple(parts), server)
        raise _nothing_complete(client, wiki, kind, wanted, _dates(client, legacy, exports))


def _wiki_name(text: str) -> str:
    name = text.strip().lower()
    if ".wik" in name:
        name = wiki_at(name if "//" in name else f"//{name}") or name
    if not re.fullmatch(r"[a-z0-9_-]+", name):
        raise UsageError(f"{text!r} is not a wiki's name. Use one such as simplewiki or dewiki.")
    return name.replace("-", "_")


def _dump_date(date: str | datetime.date | None) -> datetime.date | None:
    if date is None or date == "latest":
        return None
    try:
        return datetime.datetime.fromisoformat(str(date).strip()).date()
    except ValueError:
        raise UsageError(f"{date!r} is not a date. Write it as 2026-01-01 or 20260101.") from None


def _dates(client: Client, *folders: str) -> list[datetime.date]:
    """Return the dates that the folders list, newest first."""
    dates = set()
    for folder in folders:
        for name in _DATED_LINK.findall(client.text(f"{folder}/") or ""):
            with suppress(ValueError):
                dates.add(datetime.date.fromisoformat(name))
    return sorted(dates, reverse=True)


def _legacy_offers(client: Client, folder: str, prefix: str, kind: Kind) -> list[list[_Listed]]:
    """Return the files of each finished job. Where a mirror has no status, the SHA-1 list tells."""
    sums = _checksum_list(client, folder, f"{prefix}-sha1sums.txt")
    status = client.text(f"{folder}/dumpstatus.json")
    offers = []
    for job, pattern in _JOBS[kind].items():
        files = sums if status is None else _finished_files(status, job, folder, sums)
        files = [file for file in files if re.search(f"{pattern}$", file.name)]
        # A large wiki's parts are also published joined together.
        offers.append([file for file in files if DumpName.parse(file.name).is_part] or files)
    return offers


def _finished_files(status: str, job: str, folder: str, sums: list[_Listed]) -> list[_Listed]:
    listed = {file.name: file.checksum for file in sums}
    try:
        report = json.loads(status)["jobs"].get(job, {})
        files = report.get("files", {}) if report.get("status") == "done" else {}
        return [
            _Listed(
                folder,
                name,
                str(facts.get("sha1") or listed.get(name, "")),
                int(facts.get("size", 0)),
            )
            for name, facts in files.items()
        ]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise DownloadError(
            f"{folder}/dumpstatus.json is not a dump's status. Try another --date or --mirror."
        ) from error


def _export_offers(client: Client, folder: str) -> list[list[_Listed]]:
    """Return the files in each format. An export's SHA256SUMS appears once it is complete."""
    lists = [_checksum_list(client, f"{folder}/{name}", "SHA256SUMS") for name in ("7z", "bzip2")]
    return [[file for file in files if file.name.endswith(_ARCHIVES)] for files in lists]


def _checksum_list(client: Client, folder: str, name: str) -> list[_Listed]:
    text = client.text(f"{folder}/{name}") or ""
    lines = [_CHECKSUM_LINE.fullmatch(line) for line in map(str.strip, text.splitlines()) if line]
    # A list that breaks off in its last line must not pass for that of a smaller dump.
    if not lines or not lines[-1] or not (text.endswith("\n") or text.endswith(_ARCHIVES)):
        return []
    return [_Listed(folder, line[2], line[1]) for line in lines if line]


def _is_7z(files: list[_Listed]) -> bool:
    return files[0].name.endswith(".7z")


def _in_order(files: list[_Listed]) -> list[_Listed]:
    return sorted({file.name: file for file in files}.values(), key=lambda f: natural_order(f.name))


def _part(client: Client, file: _Listed, kind: Kind) -> Part:
    if not _PLAIN_NAME.fullmatch(file.name):
        raise DownloadError(
            f"{file.folder} lists {file.name!r}, which is no plain file name. Use another --mirror."
        )
    url, checksum = f"{file.folder}/{file.name}", file.checksum.lower()
    if not _CHECKSUM.fullmatch(checksum):
        raise MissingFileError(f"{url} has no checksum yet.")
    # The newer layout gives a history and current revisions the same names; ours must differ.
    name = file.name
    if DumpName.parse(name).kind is None:
        name = name.replace(".", f"-content_{kind}.", 1)
    return Part(name, url, file.size or client.size(url), checksum)


def _nothing_complete(
    client: Client, wiki: str, kind: Kind, wanted: datetime.date | None, dates: list[datetime.date]
) -> DownloadError:
    if not dates:
        return DownloadError(
            f"{client.url} has no dumps of {wiki}. A wiki's name is its language code and its "
            "family, such as simplewiki, dewiki or frwiktionary."
        )
    return DownloadError(
        f"{client.url} has no complete {kind} dump of {wiki}{f' for {wanted}' if wanted else ''}. "
        f"It lists {', '.join(map(str, dates[:12]))}; a dump takes days to finish, and not every "
        "date has a history. Try another --date or --mirror."
    )
