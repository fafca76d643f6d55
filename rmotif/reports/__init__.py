"""Evaluation, explanations and the HTML report."""
