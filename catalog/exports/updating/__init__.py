"""Bringing a person's own .bib file up to date from the catalog, changing as little as can be."""
