"""Every error that wikisr raises on purpose. Each message names the cause and what to do."""


class WikisrError(Exception):
    """The base class of wikisr's errors."""


class UsageError(WikisrError, ValueError):
    """An argument that makes no sense, such as an unknown measure or a bad date."""


class TimeError(UsageError):
    """A time that is unreadable, or that the imported dumps say nothing about."""


class NotFoundError(WikisrError, LookupError):
    """No such wiki, page, category or revision."""


class DumpError(WikisrError):
    """A file that is missing, damaged or not a dump with wikitext."""


class DownloadError(WikisrError):
    """A dump or dataset that could not be fetched whole."""


class DatasetError(WikisrError, ValueError):
    """A file of word pairs, problems or rankings that cannot be read without guessing."""


class DatabaseError(WikisrError):
    """A server that is unreachable, unsuitable or refuses a statement."""


class UnfinishedImportError(DatabaseError):
    """A wiki whose first import has not come to its end."""


class MissingExtraError(WikisrError, ImportError):
    """A feature whose optional packages or data are not installed."""


class WikiChangedError(DatabaseError):
    """An import finished in the middle of a computation, which would have mixed two states."""
