-- The headline figures of this log beside those of the burst paper, whose 73,339 callers each made about a thousand
-- calls or more. Tests reject less on shorter records. The paper's level is 0.01, and this log's is alpha.
-- build: table
with exponents as (
    select
        coalesce(scale, quantity) as key,
        median(least_squares) as least_squares,
        median(exponent) as exponent,
        max(n_people) as n_people
    from tail_exponents
    where model = 'threshold' or scale = 'fixed' or (scale = 'scaled' and threshold in (0.5, 1, 3))
    group by key
),

measured as (
    select
        unnest(['h1_h2', 'h3_h4', 'all_four', 'area']) as key,
        100 * unnest([h1_h2_share, h3_h4_share, all_four_share, area_share]) as this_log,
        null as exponent,
        n_fitted as n_people
    from threshold_summary

    union all

    select key, least_squares, exponent, n_people from exponents
)

select
    position,  -- The order in which to read them.
    figure,  -- What is measured.
    paper,  -- The paper's value.
    this_log,  -- This log's, by the paper's method. For e_h, the median over the paper's thresholds. NULL if there is too little data, or no threshold model.
    exponent as maximum_likelihood,  -- For an exponent, the more reliable estimate.
    coalesce(n_people, 0) as n_people,  -- At least this many subscribers are behind this log's value.
    key  -- A short, stable name for the figure.
from paper_figures
left join measured using (key)
order by position
