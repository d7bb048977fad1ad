"""A note for each paper and theme in an Obsidian vault, beside what a person writes there."""
