-- One row per model, with what its confidences were fitted on.
WITH fitted AS (
    SELECT
        model_id,
        is_current,
        CASE
            WHEN json_extract_string(settings, 'calibrated') = 'false' THEN 'none'
            WHEN json_extract_string(settings, 'clades_held_out') = 'false' THEN 'relatives'
            WHEN json_extract_string(settings, 'clades_held_out') = 'true' THEN 'clades'
        END AS calibration
    FROM models
)

SELECT
    model_id,
    is_current,  -- Whether this is the model that annotate uses.
    calibration,  -- clades (held out whole), relatives (no clades to hold out) or none; NULL if not recorded.
    CASE calibration
        WHEN 'none'
            THEN
                'This model is not calibrated: its reference was too small to fit on, so confidences are a rule of '
                || 'thumb, not probabilities.'
        WHEN 'relatives'
            THEN
                'This model had no clades to hold out, so its confidences are calibrated only on proteins like the '
                || 'reference''s own. They may be too high for a distant organism.'
    END AS caveat  -- What a reader of its confidences must know; NULL if nothing.
FROM fitted
