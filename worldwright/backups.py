"""Copies of a whole database, made and restored while it is in use."""

from world_record.store.backups import back_up, restore

__all__ = ["back_up", "restore"]
