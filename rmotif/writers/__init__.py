"""Calls, motifs, rules and models in other tools' formats, one module per format."""
