"""A column's values: as they are stored, as ids, and as amounts."""
