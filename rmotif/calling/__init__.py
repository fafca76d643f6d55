"""Prediction: from hits and rules to calibrated calls."""
