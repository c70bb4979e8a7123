-- A log with no usable call is refused, with what became of its rows.
-- build: check before calls
select
    format('The input holds no usable call ({}).{}', coalesce(
        (select string_agg(format('{}: {:,}', reason, n_rows), '; ' order by n_rows desc, reason) from exclusion_reasons),
        'it has no rows'
    ), if(
        exists (from exclusion_reasons where reason = 'left out by the kinds setting' and (select kinds from settings) = 'calls'),
        ' For a log of texts, give --set kinds=texts.', ''
    )) as complaint,
    false as can_resume
where (select count(*) from records) = (select coalesce(sum(n_rows), 0) from exclusion_reasons)
