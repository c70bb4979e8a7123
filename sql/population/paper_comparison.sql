-- The headline figures of this log beside those of the burst paper, whose 73,339 callers each made about a thousand
-- calls or more. Tests reject less on shorter records. The paper's level is 0.01, and this log's is alpha.
-- build: view
with exponents as (
    select
        coalesce(scale, quantity) as subject,
        median(least_squares) as least_squares,
        median(exponent) as exponent,
        max(n_people) as n_people
    from tail_exponents
    where model = 'threshold' or scale = 'fixed' or (scale = 'scaled' and threshold in (0.5, 1, 3))
    group by subject
),

measured as (
    select
        unnest(['h1_h2', 'h3_h4', 'all_four', 'area']) as subject,
        100 * unnest([h1_h2_share, h3_h4_share, all_four_share, area_share]) as this_log,
        null as exponent,
        n_fitted as n_people
    from threshold_summary

    union all

    select subject, least_squares, exponent, n_people from exponents
)

select
    position,  -- The order in which to read them.
    figure,  -- What is measured.
    paper::double as paper,  -- The paper's value.
    this_log,  -- This log's, by the paper's method. For e_h, the median over the paper's thresholds. NULL if there is too little data, or no threshold model.
    exponent as maximum_likelihood,  -- For an exponent, the more reliable estimate.
    coalesce(n_people, 0) as n_people  -- At least this many subscribers are behind this log's value.
from (
    values
        (1, 'h1_h2', 'Run lengths are memoryless (H1 and H2), % of callers', 91.2),
        (2, 'h3_h4', 'Gaps are exponential on both sides (H3 and H4), % of callers', 37.3),
        (3, 'all_four', 'H1 to H4 all hold, % of callers', 36.3),
        (4, 'area', 'The threshold model passes the area test, % of callers', 48.68),
        (5, 'fixed', 'Tail exponent of e_h, fixed thresholds', 3.6),
        (6, 'scaled', 'Tail exponent of e_h, scaled thresholds', 5.3),
        (7, 'lambda_b', 'Tail exponent of lambda_b', 4.7),
        (8, 'lambda_n', 'Tail exponent of lambda_n', 7.6)
) as published (position, subject, figure, paper)
left join measured using (subject)
order by position
