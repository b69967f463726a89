"""Where rows come from: KEEL sets, tables, examples and folds."""
