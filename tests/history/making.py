"""Short ways to build a history, and to damage one."""

import gzip
import hashlib
import json

from sqlalchemy import text

from world_record.store.digests import entry_digest

NEARBY = [(tx, ty) for tx in (-1, 0) for ty in (-1, 0)]


def make(world, kind, at=None, *, name=None, path=None, radius=None, author=None, **attributes):
    shape = {"path": path} if path else {"at": at} | ({"radius": radius} if radius else {})
    edit = {"op": "create", "kind": kind, "name": name, "attributes": attributes} | shape
    return world.edit(edit, author=author).created[0]


def change(world, object_id, *, author=None, **values):
    own = {name: values.pop(name) for name in ("at", "name", "radius") if name in values}
    return world.edit({"op": "update", "id": object_id, "attributes": values} | own, author=author)


def remove(world, object_id, author=None):
    return world.edit({"op": "remove", "id": object_id}, author=author)


def digests(world, version=None, tiles=NEARBY):
    return [world.tile(*tile, version=version).digest for tile in tiles]


def moat(world, author=None):
    """A river all round (100, 0), so that a search for a way across ends quickly."""
    return make(world, "river", path=[[60, -40], [140, -40], [140, 40], [60, 40], [60, -40]], width=10, author=author)


def bridge(world, author=None):
    return make(world, "bridge", path=[[48, 0], [72, 0]], name="Old Bridge", author=author)


def sql(world, statement, **values):
    with world._store.database.writing() as connection:
        result = connection.execute(text(statement), values) if values else connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


def reseal(world):
    """What a careful forger would do after altering an entry."""
    digest = world.opened.recipe.digest
    for row in list(world._at(None).chronicle.rows()):
        digest = entry_digest(digest, row)
        sql(
            world, "UPDATE entries SET digest = :digest WHERE version = :version", digest=digest, version=row["version"]
        )


def lines_of(archive):
    return [json.loads(line) for line in gzip.decompress(archive).splitlines()[:-1]]


def archive_of(lines):
    """With a checksum that fits."""
    body = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()
    return gzip.compress(body + b'{"sha256":"%s"}\n' % hashlib.sha256(body).hexdigest().encode())
