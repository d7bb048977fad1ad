"""Results as tables, cards and charts in a notebook, and as data frames."""
