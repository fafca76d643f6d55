-- One row per retired EC number, with what a model learns and calls in its place.
SELECT
    ec,
    coalesce(present_ec, regexp_replace(ec, '[^.]+$', '-')) AS stand_in  -- Its one successor, or else its class.
FROM present_ecs
