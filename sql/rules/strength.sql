-- A rule's confidence after one more counterexample, so that 2 of 2 does not pass for better than 50 of 51.
CREATE MACRO strength(n, n_items) AS n / (n_items + 1);  -- noqa: PRS
