"""Families, their sites, and the motifs that are cut from their alignments."""
