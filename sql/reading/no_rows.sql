-- The columns that parsed_rows.sql gives the engine, with no rows. It fills in those that an input leaves out.
select
    null::bigint as source_index, null::bigint as line, null::smallint as part, null::varchar as caller,
    null::varchar as callee, null::boolean as logged_by_caller, null::timestamp as instant, null::timestamp as started_at,
    null::double as ring_s, null::double as duration_s, null::varchar as cell, null::boolean as is_text,
    null::boolean as is_text_by_minute, null::ubigint as call_key, null::boolean as is_forwarded, null::varchar as reason
where false
