"""Learning a model: held-out folds, examples, fitting, and the transaction that stores it."""
