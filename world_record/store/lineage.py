"""The terms that every query through a world's ancestors shares."""

from sqlalchemy import BindParameter, ColumnElement, bindparam, case

from world_record.store.tables import lineage

READER: BindParameter[int] = bindparam("reader")
"""The key of the world that is read."""

IN_LINEAGE = lineage.c.world == READER


def up_to(version: ColumnElement[int] | int) -> ColumnElement[int]:
    """The last version that is read of each ancestor. Given two bounds, an index might seek the looser one."""
    return case((lineage.c.last < version, lineage.c.last), else_=version)
