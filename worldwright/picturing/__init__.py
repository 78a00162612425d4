"""Close views of a world: from the record, over a stretch of its history, or in a client from its snapshots."""
