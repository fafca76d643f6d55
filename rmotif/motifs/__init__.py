"""Families, reactive motifs and the scan that finds them in new proteins."""
