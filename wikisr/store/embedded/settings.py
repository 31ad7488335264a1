"""The server's configuration: bulk loads and analytic reads on a laptop, safe against crashes."""

import os


def configuration() -> str:
    """Return the text of postgresql.conf for this machine."""
    megabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2**20
    return f"""\
# wikisr rewrites this file at every start. Change settings with ALTER SYSTEM.
timezone = UTC
log_timezone = UTC

shared_buffers = {min(megabytes // 8, 1024)}MB
effective_cache_size = {megabytes // 2}MB
maintenance_work_mem = {min(megabytes // 16, 1024)}MB
work_mem = {min(megabytes // 64, 128)}MB
# Containers have only 64 MB in /dev/shm, which one parallel join can fill.
dynamic_shared_memory_type = mmap

# There are no replicas, so new tables and indexes can bypass the write-ahead log.
wal_level = minimal
max_wal_senders = 0
max_wal_size = 4GB
checkpoint_timeout = 15min
# Write the log once, and give its space back after an import.
wal_init_zero = off
wal_recycle = off

random_page_cost = 1.1
jit = off

# The query of a killed process must not keep the server busy.
client_connection_check_interval = 2s
# The next caller restarts a crashed server, and so knows to wait for its recovery.
restart_after_crash = off

log_checkpoints = off
log_min_error_statement = panic
"""
