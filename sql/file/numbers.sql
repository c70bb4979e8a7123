-- One row per number in any input row, kept or not.
-- build: internal table, loaded, lookup
select
    null::integer as number_key,  -- Stands for the number in records. It depends on the order of loading.
    null::varchar as number,  -- The number, or its pseudonym.
    null::varchar as length_class  -- That of the number itself, which a pseudonym no longer shows.
