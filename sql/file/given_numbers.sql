-- One row per number in the files given as --subscribers and --services. --subscribers all is a row with no number.
-- build: internal table, loaded, always
select
    null::varchar as number,  -- The number.
    null::varchar as list  -- Subscribers or services.
