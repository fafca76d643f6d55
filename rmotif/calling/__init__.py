"""From evidence to calibrated calls: training a model and applying it."""
