-- Why a row's own cells show that it is no call (`reason`), or that its whole file cannot be read as it is (`doubt`).
with shapes as (
    select
        *,
        -- Surplus cells mean that some have slipped. A short row may lack its last columns, but not half of its time.
        case
            when n_cells > $width then true
            when n_cells < $width and n_cells = $start_position and not $is_counted
                then not regexp_matches(start_text, '\d[:.h]\d\d([^:]|:\d\d|$)|\d{12}')
            else false
        end as _is_broken,
        case
            when start_wall is null then lower(trim(coalesce(start_clock::varchar, start_text))) = lower($start_name)
        end as _is_header
    from previous
),

headers as (
    select
        *,
        case when _is_header
            then regexp_replace(lower(concat(*columns('^c\d+$'))), '\W', '', 'g') = regexp_replace(lower($header), '\W', '', 'g')
        end as _is_same_header
    from shapes
),

flaws as (
    select
        *,
        case
            when _is_broken then 'unreadable time'
            when _is_same_header then 'repeated header'
            when says_unanswered then 'unanswered'
            when start_wall is null then 'unreadable time'
            when $has_answer and (answer_wall is null or answer_wall < '1971-01-01') then 'unanswered'
            when says_neither then 'neither a call nor a text'
            when $is_phone_log and is_outgoing is null then 'unreadable direction'
            when seconds <= 0 and says_text is not true then 'unanswered'
            when seconds > 7 * 86400 then 'unreadable duration'
        end as flaw
    from headers
)

select
    *,
    case
        when flaw is not null then flaw
        when $zone is not null and start_ahead_s is null and start_local <> start_wall then 'time skipped by a clock change'
    end as reason,
    case
        when not _is_same_header then 'header'
        when start_has_unclear_order then 'order'
        when duration_has_unclear_mark then 'mark'
    end as doubt
from flaws
