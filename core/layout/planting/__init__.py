"""Everything outside the joint search: rows, scatter, and furniture that is too plentiful for it."""
