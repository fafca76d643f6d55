"""Proteins in TSV, CSV and Excel tables."""
