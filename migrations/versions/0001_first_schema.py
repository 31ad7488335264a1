"""The tables and SQL functions of one wiki. The search path names its schema."""

import re
from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None


def _script(part: str) -> str:
    return Path(__file__).with_name(f"0001_{part}.sql").read_text(encoding="utf-8")


def upgrade() -> None:
    for part in ("tables", "functions"):
        op.get_bind().exec_driver_sql(_script(part), execution_options={"no_parameters": True})


def downgrade() -> None:
    # Never CASCADE: whatever a user built on these objects must stop the drop.
    for kind, part in (("function", "functions"), ("table", "tables")):
        names = re.findall(rf"^create {kind} (\w+)", _script(part), re.MULTILINE)
        op.execute(f"drop {kind} {', '.join(names)}")
