"""References formatted in a CSL style, such as APA or IEEE, by pandoc."""
