-- One row per step of a pathway, for a portable model: without the folders of the machine that it came from.
SELECT * REPLACE (parse_filename(source, FALSE, 'both_slash') AS source)  -- noqa: AM04
FROM stored_steps
