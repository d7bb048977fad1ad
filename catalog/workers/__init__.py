"""Doing the work that needs no database elsewhere: on other cores, or on a cluster."""
