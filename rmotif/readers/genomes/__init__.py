"""Annotated genomes."""
