"""Reference managers' libraries, and what their exports hold besides citations."""
