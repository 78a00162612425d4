"""Brings an archive's worlds into a database. They are built and checked elsewhere first, and come in whole or not."""

import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError

from world_record.catalogue import KINDS, Kind
from world_record.errors import ConflictError, InputError, describe_faults
from world_record.store.kind_log import is_reshaped
from world_record.store.store import Store
from world_record.store.transfer import transfer
from world_record.store.worlds import WorldRow
from world_record.team_kinds import define_kinds
from worldwright import inputs
from worldwright.history.archive import container, records
from worldwright.history.archive.container import DamagedError
from worldwright.history.archive.staging import Staging
from worldwright.history.replay.offline import OfflineLands
from worldwright.history.seals import broken_seal
from worldwright.inputs import checking
from worldwright.services import Services


def restore(
    services: Services, archive: str | Path | BinaryIO, name: str | None, progress: Callable[[int], None] | None
) -> WorldRow:
    """`progress` is told the percentage that is done."""
    services.require_maker()
    with checking("name"):
        name = name if name is None else inputs.WORLD_NAME.validate_python(name)
    with ExitStack() as stack:
        file = _seekable(archive, stack)
        count = container.check(file)
        lines = container.unpacked(file, count)
        kinds = _kinds_to_add(services, next(lines, None))
        stack.enter_context(_on_trial(services.store, kinds))
        scratch = stack.enter_context(closing(Store(":memory:")))
        staging = Staging(scratch)
        with _reading():
            for done, record in enumerate(lines):
                if isinstance(record, records.World):
                    services.check_planner(record.recipe.decider)
                staging.take(record)
                if progress and done % 100 == 0:
                    progress(90 * done // count)
            staging.finish()
            _check_land(scratch, staging.worlds)
        ids = transfer(scratch.database, services.store.database, name, services.store.kinds.news(kinds))
    claimed = [services.claim(services.store.world(world_id)) for world_id in ids]
    return claimed[0]


def _seekable(archive: str | Path | BinaryIO, stack: ExitStack) -> BinaryIO:
    if isinstance(archive, str | Path):
        try:
            archive = stack.enter_context(Path(archive).open("rb"))  # noqa: SIM115
        except OSError as error:
            raise InputError(f"cannot read {archive}: {error.strerror}") from None
    if archive.seekable():
        return archive
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(archive, copy)
    return copy


def _kinds_to_add(services: Services, record: records.AnyRecord | None) -> list[Kind]:
    """Kinds are shared by all of a database's worlds, so those that the worlds do not need come only if they can."""
    if not isinstance(record, records.Kinds):
        raise DamagedError("it does not begin with its kinds")
    held, kinds = services.store.kinds.entries(), []
    for name, entry in record.entries.items():
        known, is_needed = KINDS.get(name), name in record.used
        if (known and isinstance(entry, dict) and entry.get("family", known.family) != known.family) or is_reshaped(
            kind := define_kinds({name: entry})[0]
        ):
            if is_needed:
                raise ConflictError(
                    f"this database already has a kind {name!r} of another shape than the archive's; "
                    "restore the archive into another database"
                )
        elif is_needed and name not in held and "family" in entry:
            services.require_admin(f"adding the archive's kind {name!r}")
            kinds.append(kind)
        elif services.caller.rank == "admin":
            kinds.append(kind)
    define_kinds({kind.name: record.entries[kind.name] for kind in kinds if kind.name in record.entries})
    return kinds


@contextmanager
def _on_trial(store: Store, kinds: list[Kind]) -> Iterator[None]:
    """The catalogue is one for the process, so the new kinds must be in it while their objects are checked."""
    new = {kind.name: kind for kind in kinds if kind.name not in KINDS}
    KINDS.update(new)
    try:
        yield
    finally:
        for name in new.keys() - store.kinds.entries().keys():
            KINDS.pop(name, None)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise DamagedError(describe_faults(error.errors())) from None
    except IntegrityError:
        raise DamagedError("it holds one thing twice") from None
    except ValueError as error:
        raise DamagedError(str(error)[:300]) from None
    except (zlib.error, LookupError, TypeError, ArithmeticError, RecursionError):
        raise DamagedError("it holds a value that cannot be read") from None


def _check_land(store: Store, worlds: list[records.World]) -> None:
    lands = OfflineLands(store)
    for world in worlds:
        if tile := broken_seal(lands.at(store.world(world.id)), world.tiles):
            raise InputError(
                f"tile {tile} of {world.name!r} does not come out as it did where the archive was made, so the world "
                "would not be the same; restore it with the release that made it"
            )
