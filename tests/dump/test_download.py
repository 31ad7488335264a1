import base64
import datetime
import random
import shutil
import time
import traceback
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tests.dump.mirror import Mirror
from wikisr.cli.download import command
from wikisr.dump.download import find_release, readable_size
from wikisr.dump.download import mirror as http
from wikisr.dump.find import find_dumps
from wikisr.dump.names import DumpName
from wikisr.errors import DownloadError, UsageError
from wikisr.version import __version__

CONTENT = random.Random(0).randbytes(4096)
HISTORY = "pages-meta-history.xml.7z"
PARTS = {f"pages-meta-history{n}.xml-p{n}p{n}.7z": CONTENT + bytes([n]) for n in range(1, 12)}


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    monkeypatch.setattr(http, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setenv("WIKISR_HOME", str(tmp_path))
    with Mirror() as server:
        monkeypatch.setenv("WIKISR_MIRROR", server.url)
        yield server


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "downloads"


@pytest.fixture
def single(mirror):
    mirror.add_legacy("dewiki", "20260101", {HISTORY: CONTENT})
    return find_release("dewiki")


@pytest.fixture
def split(mirror):
    mirror.add_legacy("dewiki", "20260101", PARTS)
    return find_release("dewiki")


def contents(release, **options):
    return [path.read_bytes() for path in release.fetch(**options)]


def names(release):
    return [part.name for part in release.parts]


def test_the_newest_complete_dump_is_found_in_either_layout(mirror):
    mirror.add_legacy("dewiki", "20260101", {HISTORY: b"january"})
    mirror.add_legacy("dewiki", "20260120", {"pages-articles.xml.bz2": b"no history"})
    mirror.add_legacy("dewiki", "20260301", {HISTORY: b"half"}, unfinished=["metahistory7zdump"])
    mirror.add_export("dewiki", "2026-04-01", {"p1p9.xml.bz2": b"half"}, finished=False)
    assert contents(find_release("dewiki")) == [b"january"]
    mirror.add_export("dewiki", "2026-02-01", {"p10p19.xml.bz2": b"two", "p2p9.xml.bz2": b"one!"})
    release = find_release("dewiki")
    assert (release.date, release.kind, release.size) == (datetime.date(2026, 2, 1), "history", 7)
    assert contents(release) == [b"one!", b"two"]
    for date in ["20260101", "2026-01-01", datetime.date(2026, 1, 1)]:
        assert contents(find_release("dewiki", date=date)) == [b"january"]
    with pytest.raises(DownloadError, match=r"no complete history.*2026-04-01.*lists.*2026-01-20"):
        find_release("dewiki", date="2026-04-01")


def test_7z_is_preferred_once_it_is_finished(mirror):
    files = {HISTORY: b"7z", "pages-meta-history.xml.bz2": b"bz2"}
    mirror.add_legacy("dewiki", "20260101", files)
    assert contents(find_release("dewiki")) == [b"7z"]
    mirror.add_legacy("dewiki", "20260201", files, unfinished=["metahistory7zdump"])
    assert contents(find_release("dewiki")) == [b"bz2"]
    mirror.add_export("dewiki", "2026-02-01", {"p1p9.xml.bz2": b"bz2", "p1p9.xml.7z": b"export"})
    assert contents(find_release("dewiki")) == [b"export"]


@pytest.mark.parametrize("has_status", [True, False])
def test_current_revisions_come_once_and_without_indexes(has_status, mirror):
    stem = "pages-articles-multistream"
    endings = [".xml.bz2", "1.xml-p1p5.bz2", "-index1.txt-p1p5.bz2", "2.xml-p6p9.bz2"]
    mirror.add_legacy("dewiki", "20260101", {stem + end: end.encode() for end in endings})
    if not has_status:
        del mirror.files[mirror.path("dumpstatus.json")]
    assert contents(find_release("dewiki", current=True)) == [b"1.xml-p1p5.bz2", b"2.xml-p6p9.bz2"]


def test_an_export_s_history_and_current_files_are_kept_apart(mirror):
    mirror.add_export("dewiki", "2026-01-01", {"p1p9.xml.bz2": b"history"})
    mirror.add_export("dewiki", "2026-01-01", {"p1p9.xml.bz2": b"current"}, kind="current")
    paths = [*find_release("dewiki").fetch(), *find_release("dewiki", current=True).fetch()]
    assert [path.read_text() for path in paths] == ["history", "current"]
    for path in paths:
        declared = DumpName(datetime.date(2026, 1, 1), path.read_text(), True, (1, 9), "dewiki")
        assert DumpName.parse(path.name) == declared


def test_a_dump_that_a_mirror_is_still_copying_is_passed_over(mirror, single):
    mirror.add_export("dewiki", "2026-02-01", {"p1p5.xml.bz2": b"a", "p6p9.xml.bz2": b"b"})
    del mirror.files[mirror.path("p6p9.xml.bz2")]
    assert find_release("dewiki") == single


@pytest.mark.parametrize("name", ["DEwiki ", "de.wikipedia.org", "https://de.wikipedia.org/wiki/A"])
def test_a_wiki_may_be_named_by_its_address(name, single):
    assert find_release(name) == single


def test_bad_requests_are_explained(mirror, single):
    with pytest.raises(DownloadError, match=r"no dumps of dewikki.*such as"):
        find_release("dewikki")
    with pytest.raises(UsageError, match="not a wiki's name"):
        find_release("../dewiki")
    with pytest.raises(UsageError, match="not a date"):
        find_release("dewiki", date="01/02/2026")
    mirror.files[mirror.path("dumpstatus.json")] = b"<html>"
    with pytest.raises(DownloadError, match="not a dump's status"):
        find_release("dewiki")


@pytest.mark.parametrize("name", ["../a.7z", "/a.7z", "a/../../b.7z", "..\\a.7z", "C:a.7z"])
def test_a_listed_name_cannot_leave_the_folder(name, mirror):
    mirror.add_export("dewiki", "2026-01-01", {"p1p9.xml.7z": b"x"})
    mirror.files[mirror.path("SHA256SUMS")] = f"{'0' * 64}  {name}\n".encode()
    with pytest.raises(DownloadError, match="no plain file name"):
        find_release("dewiki")


def test_a_half_written_checksum_list_is_no_smaller_dump(mirror, single):
    mirror.add_export("dewiki", "2026-02-01", {"p1p5.xml.bz2": b"a", "p6p9.xml.bz2": b"b"})
    sums = mirror.files[path := mirror.path("SHA256SUMS")]
    for missing in (3, 20, 60):
        mirror.files[path] = sums[:-missing]
        assert find_release("dewiki") == single


def test_parts_come_in_order_on_three_connections(mirror, split, folder, monkeypatch):
    monkeypatch.setenv("WIKISR_CONTACT", "me@example.org\n")
    mirror.delay = 0.1
    assert contents(split) == list(PARTS.values())
    assert mirror.most_busy == 3
    assert [path.name for path in find_dumps([folder])] == names(split)
    agent = mirror.requests[-1].headers["User-Agent"]
    assert agent.startswith(f"wikisr/{__version__} (me@example.org)")


def test_finished_and_skipped_parts_are_not_fetched(mirror, split):
    assert len(contents(split, skip=lambda part: part != split.parts[1])) == 1
    assert len(mirror.ranges(".7z")) == 1
    assert contents(split) == list(PARTS.values())
    assert len(mirror.ranges(".7z")) == len(PARTS)


def test_a_dropped_connection_resumes_as_often_as_it_gains(mirror, single):
    mirror.fail(HISTORY, *["drop"] * 10)
    assert contents(single) == [CONTENT]
    assert mirror.ranges(HISTORY) == [f"bytes={4096 - (4096 >> n)}-" for n in range(11)]


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_later_run_resumes(has_ranges, mirror, single):
    mirror.has_ranges = has_ranges
    mirror.fail(HISTORY, "drop", *["503"] * http.ATTEMPTS)
    with pytest.raises(DownloadError, match=r"7 attempts.*503.*resumes"):
        contents(single)
    assert contents(single) == [CONTENT]
    assert mirror.ranges(HISTORY)[http.ATTEMPTS + 1 :] == ["bytes=2048-"]


def test_retry_after_is_obeyed(mirror, single):
    mirror.retry_after = "1"
    mirror.fail(HISTORY, "429")
    assert contents(single) == [CONTENT]
    assert mirror.requests[-1].time - mirror.requests[-2].time >= 0.99
    mirror.retry_after = "7200"
    mirror.fail("dumpstatus.json", "429")
    with pytest.raises(DownloadError, match="pause of 120 minutes"):
        find_release("dewiki")


def test_listings_are_retried_and_never_mistaken_for_absent(mirror, single):
    mirror.retry_after = "soon"
    mirror.fail("dumpstatus.json", "429", "drop", "500")
    assert find_release("dewiki") == single
    mirror.fail("dumpstatus.json", "403")
    with pytest.raises(DownloadError, match="refused"):
        find_release("dewiki")


def test_a_bad_checksum_is_fetched_once_more(mirror, single, folder):
    mirror.fail(HISTORY, "corrupt", "corrupt", "corrupt")
    with pytest.raises(DownloadError, match="checksum"):
        contents(single)
    assert list(folder.iterdir()) == []
    assert contents(single) == [CONTENT]


@pytest.mark.parametrize("served", [CONTENT[:100], CONTENT * 1000], ids=["shorter", "longer"])
def test_a_file_of_another_size_is_never_handed_over(served, mirror, single, folder):
    mirror.files[mirror.path(HISTORY)] = served
    with pytest.raises(DownloadError):
        contents(single)
    assert not (folder / single.parts[0].name).exists()


def test_a_damaged_file_on_disk_is_replaced(single):
    [path] = single.fetch()
    path.write_bytes(bytes(len(CONTENT)))
    assert contents(single) == [CONTENT]


def test_discarding_holds_few_parts_and_spares_earlier_downloads(split, folder):
    [kept] = split.fetch(skip=lambda part: part != split.parts[0])
    for path, content in zip(split.fetch(discard=True), PARTS.values(), strict=True):
        time.sleep(0.02)
        assert path.read_bytes() == content
        assert len(list(folder.glob("dewiki*"))) <= 1 + 4
    assert list(folder.iterdir()) == [kept]


def test_stopping_ends_stalled_connections_and_loses_nothing(mirror, split, folder):
    mirror.fail("p2p2.7z", "stall")
    paths = split.fetch(discard=True)
    next(paths)
    while not list(folder.glob("*p2p2.7z.part")):
        time.sleep(0.01)
    paths.close()
    assert contents(split, discard=True) == list(PARTS.values())
    assert len(mirror.ranges("p1p1.7z")) == 1
    assert list(folder.iterdir()) == []


def test_two_downloads_do_not_share_partial_files(split):
    running = split.fetch()
    next(running)
    with pytest.raises(DownloadError, match="Another download"):
        contents(split)
    assert len(list(running)) == len(PARTS) - 1


def test_the_disk_is_checked_first(mirror, split, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=20_000))
    with pytest.raises(DownloadError, match=r"needs 45.1 kB.*20.0 kB free.*--discard-downloads"):
        contents(split)
    assert mirror.ranges(".7z") == []
    assert contents(split, discard=True) == list(PARTS.values())


def test_a_folder_that_cannot_be_written(single, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DownloadError, match="Cannot save"):
        contents(single, folder=tmp_path / "file" / "inside")


def test_a_password_is_sent_but_never_shown(mirror, single):
    url = mirror.url.replace("//", "//me:hunter%402@")
    release = find_release("dewiki", mirror=url)
    sent = mirror.requests[-1].headers["Authorization"]
    assert sent == f"Basic {base64.b64encode(b'me:hunter@2').decode()}"
    shown = f"{release} {release!r} {release.parts}"
    for faults in (["401"], ["404"], ["418"], ["503"] * 7, ["corrupt"] * 2):
        mirror.fail(HISTORY, *faults)
        with pytest.raises(DownloadError) as caught:
            contents(release)
        shown += "".join(traceback.format_exception(caught.value))
    for typed in (url.removeprefix("http://"), url.replace("%40", "/"), url.replace("%40", "#")):
        with pytest.raises(UsageError, match="must be a URL") as caught:
            find_release("dewiki", mirror=typed)
        shown += "".join(traceback.format_exception(caught.value))
    assert "hunter" not in shown


def test_an_unreachable_server(mirror):
    with Mirror() as gone:
        pass
    with pytest.raises(DownloadError, match=r"connection failed.*refused.*--mirror"):
        find_release("dewiki", mirror=gone.url)


def test_sizes_are_readable():
    assert list(map(readable_size, [7, 1_700_000_000, 33e9])) == ["7 bytes", "1.70 GB", "33.0 GB"]


def test_the_command_shows_the_size_first_and_prints_paths(mirror, single, tmp_path):
    arguments = ["dewiki", "--mirror", mirror.url, "--date", "20260101", "--folder", str(tmp_path)]
    preview = CliRunner().invoke(command, [*arguments, "--dry-run"])
    assert preview.stdout == f"{single.parts[0].url}\n"
    assert mirror.ranges(HISTORY) == []
    result = CliRunner().invoke(command, arguments)
    assert "dewiki, full history of 2026-01-01: 4.10 kB in 1 file" in result.stderr
    assert result.stdout == f"{tmp_path / single.parts[0].name}\n"
