"""Handing the files of one import to the workers."""

import logging
from contextlib import closing
from functools import partial

from wikisr.dump import DumpFile
from wikisr.errors import DumpError, UsageError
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
        self._source_ids: list[int] = []
        self._is_redeclared = False
        until = to_seconds(options.until) if options.until else FOREVER
        self._job_for = partial(Job, database.pinned(), wiki, ledger.issue_token(session), until)
        self._bar = progress_bar("Importing", total=total_bytes, unit="B", unit_scale=True)

    def add(self, dump: DumpFile, kind: str | None = None) -> None:
        """Start on a file, leaving out the batches that an earlier attempt finished."""
        job, options = self._job(dump.site), self._options
        entry = ledger.enter_source(
            self._session, dump, dump.checksum(), options.until, job.namespaces, job.batch_bytes
        )
        date = options.as_of or (parse_time(dump.name.date) if dump.name.date else None)
        self._is_redeclared |= ledger.declare(
            self._session, entry.source_id, date, options.kind or kind or dump.name.kind
        )
        is_repeat = entry.source_id in self._source_ids
        self._source_ids.append(entry.source_id)
        if entry.is_read or is_repeat:
            self._bar.update(dump.size)
        elif options.scheduler:
            arguments = job, dump, entry.source_id, entry.finished_batches
            then = partial(self._mark_read, entry.source_id, dump.size)
            self._workers.submit(tasks.import_file, *arguments, then=then)
        else:
            self._read_here(job, dump, entry)

    def keep_if_read(self, file_name: str, size: int) -> bool:
        """Count a file as part of this import if it has been read before, and say whether."""
        found = ledger.find_read_sources(self._session, file_name, self._options.until)
        for source_id, site, namespaces in found:
            if namespaces == self._job(site).namespaces:
                self._source_ids.append(source_id)
                self._bar.update(size)
                return True
        return False

    def wait(self) -> None:
        self._workers.wait()

    def publish(self) -> None:
        self.wait()
        self.close()
        for name in ledger.discard_unfinished(self._session, keep=self._source_ids):
            log.warning(
                "Left out %s, whose import never finished. Import it again to add it.", name
            )
        if self._site and (ledger.has_unfinished(self._session) or self._is_redeclared):
            self.revisions_read = ledger.revisions_read(self._session)
            if self._options.is_sample:
                ledger.mark_sample(self._session)
            finish(self._session, self._job(self._site), self._workers)

    def close(self) -> None:
        self._bar.close()

    def _read_here(self, job: Job, dump: DumpFile, entry: ledger.Entry) -> None:
        position = 0
        with closing(dump.batches(job.batch_bytes)) as batches:
            for batch in batches:
                advance = partial(self._bar.update, batch.position - position)
                position = batch.position
                if batch.number in entry.finished_batches:
                    advance()
                else:
                    arguments = job, dump.site, entry.source_id, batch
                    self._workers.submit(tasks.import_batch, *arguments, then=advance)
        self.wait()
        self._mark_read(entry.source_id, dump.size - position)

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
