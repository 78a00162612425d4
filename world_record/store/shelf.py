"""Values that are inserted once and never change."""

from collections.abc import Iterator

from sqlalchemy import Table, select

from world_record.store.database import Database

ROWS_AT_ONCE = 500


class Shelf:
    """Keeps accepted plans, or a planning model's answers. The first writer of a key wins, in any process."""

    def __init__(self, database: Database, table: Table) -> None:
        self._database = database
        self._table = table

    def get(self, key: str) -> str | None:
        with self._database.reading() as connection:
            value: str | None = connection.scalar(select(self._table.c.value).where(self._table.c.key == key))
        return value

    def put(self, key: str, value: str) -> str:
        """Returns the value that the key holds from now on."""
        with self._database.writing() as connection:
            connection.execute(self._database.insert(self._table).values(key=key, value=value).on_conflict_do_nothing())
        return self.get(key) or value

    def starting_with(self, prefix: str) -> Iterator[tuple[str, str]]:
        """Keys and values, in the order of the keys."""
        key, after = self._table.c.key, ""
        query = select(key, self._table.c.value).where(key.startswith(prefix)).order_by(key).limit(ROWS_AT_ONCE)
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(query.where(key > after)).all()
            if not rows:
                return
            yield from ((row.key, row.value) for row in rows)
            after = rows[-1].key
