"""Annotating at any size: chunks flow from a source, through an engine, into the store and the output."""
