"""Handing the files of one import to the workers."""

import logging
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from wikisr.dump.file import DumpFile
from wikisr.dump.names import DumpName
from wikisr.errors import DumpError, UsageError
from wikisr.history.coverage import missing_page_ranges
from wikisr.importer import tasks
from wikisr.importer.finish import finish
from wikisr.importer.job import Job
from wikisr.importer.options import ImportOptions, choose_namespaces
from wikisr.importer.workers import Workers
from wikisr.progress import progress_bar
from wikisr.store.database import Database, Session
from wikisr.store.writing import ledger
from wikisr.times import FOREVER, parse_time, to_seconds
from wikisr.wikitext import Site

log = logging.getLogger("wikisr")


class Reading:
    """An import under way. `session` holds the wiki's lock."""

    def __init__(
        self,
        database: Database,
        wiki: str,
        session: Session,
        workers: Workers,
        options: ImportOptions,
        total_bytes: int,
    ) -> None:
        self.revisions_read = 0
        self._session, self._workers, self._options = session, workers, options
        self._published = ledger.published(session)
        self._site = self._published.site
        self._declared: dict[int, dict[str, Any]] = {}  # for each file of this import
        self._inherited = ledger.unpublished_sources(session).keys()
        self._has_all_files = False
        until = to_seconds(options.until) if options.until else FOREVER
        self._job_for = partial(Job, database.pinned(), wiki, ledger.issue_token(session), until)
        self._bar = progress_bar("Importing", total=total_bytes, unit="B", unit_scale=True)

    def add(self, dump: DumpFile, checksum: str, kind: str | None = None) -> None:
        """Start on a file, leaving out the batches that an earlier attempt finished."""
        job, options = self._job(dump.site), self._options
        source_id, is_read = ledger.enter_source(
            self._session, dump, checksum, options.until, job.namespaces, job.batch_bytes
        )
        is_repeat = source_id in self._declared
        self._declare(source_id, dump.name, kind)
        if is_read or is_repeat:
            self._bar.update(dump.size)
        elif options.scheduler:
            then = partial(self._mark_read, source_id, dump.size)
            self._workers.submit(tasks.import_file, job, dump, source_id, then=then)
        else:
            self._read_here(job, dump, source_id)

    def keep_if_read(self, file_name: str, size: int, kind: str) -> bool:
        """Count a file as part of this import if it has been read before, and say whether."""
        found = ledger.find_read_sources(self._session, file_name, size, self._options.until)
        for source_id, site, namespaces in found:
            if namespaces == self._job(site).namespaces:
                self._declare(source_id, DumpName.parse(file_name), kind)
                self._bar.update(size)
                return True
        return False

    def wait(self) -> None:
        self._workers.wait()

    def publish(self) -> None:
        self.wait()
        self.close()
        self._has_all_files = True
        for name in ledger.discard_unfinished(self._session, keep=list(self._declared)):
            log.warning(
                "Left out %s, whose import never finished. Import it again to add it.", name
            )
        stored = ledger.sources(self._session)
        sources = [replace(source, **self._declared.get(source.id, {})) for source in stored]
        if self._site and (ledger.has_unfinished(self._session) or sources != stored):
            self.revisions_read = ledger.revisions_read(self._session)
            finish(self._session, self._job(self._site), self._workers, sources)
        for first, last in missing_page_ranges(sources):
            log.warning(
                "There is a gap in the part files: page ids %d to %d are missing, so every count "
                "and score lacks those pages. Import the missing parts too.",
                first,
                last,
            )

    def take_back(self) -> None:
        """Delete what a refused import added, except whole files that came before a bad one."""
        ledger.issue_token(self._session)
        keep = [
            source_id
            for source_id, is_read in ledger.unpublished_sources(self._session).items()
            if source_id in self._inherited or (is_read and not self._has_all_files)
        ]
        ledger.discard_unfinished(self._session, keep)

    def close(self) -> None:
        self._bar.close()

    def _declare(self, source_id: int, name: DumpName, kind: str | None) -> None:
        """Note a file's date and kind. They change answers, so they are stored on publishing."""
        declared = self._declared.setdefault(source_id, {})
        if date := self._options.as_of or name.date:
            declared["declared_date"] = parse_time(date)
        if kind := self._options.kind or kind or name.kind:
            declared["declared_kind"] = kind

    def _read_here(self, job: Job, dump: DumpFile, source_id: int) -> None:
        position, finished = 0, ledger.finished_batches(self._session, source_id)
        with closing(dump.batches(job.batch_bytes)) as batches:
            for batch in batches:
                advance = partial(self._bar.update, batch.position - position)
                position = batch.position
                if batch.number in finished:
                    advance()
                else:
                    arguments = job, dump.site, source_id, batch
                    self._workers.submit(tasks.import_batch, *arguments, then=advance)
        self.wait()
        self._mark_read(source_id, dump.size - position)

    def _mark_read(self, source_id: int, remaining_bytes: int) -> None:
        ledger.mark_read(self._session, source_id)
        self._bar.update(remaining_bytes)

    def _job(self, site: Site) -> Job:
        """Return the tasks' settings for a file from `site`, if it belongs in this wiki."""
        self._site = self._site or site
        if site.name != self._site.name:
            raise DumpError(
                f"This wiki holds {self._site.name}, but the file is from {site.name}. Import it "
                "under another name with --wiki."
            )
        given, stored = self._options.namespaces, self._published.namespaces
        namespaces = stored if given is None else choose_namespaces(given, site)
        if self._published.site and namespaces != stored:
            raise UsageError(
                f"This wiki was imported with the namespaces {sorted(stored) if stored else 'all'}."
                " Leave out --namespaces, or import under another name with --wiki."
            )
        return self._job_for(namespaces, self._options.batch_bytes)
