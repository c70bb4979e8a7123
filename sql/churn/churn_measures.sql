-- One row per case, with its features. churn_features says what each means, and leaves out the recent cut-offs.
-- build: internal table per subscriber
select
    subscriber_id,
    cases.cutoff_id,
    cases.cutoff,
    role,
    has_churned,
    if(silence_chance < 0.1, 'gone_quiet', 'still_calling') as segment,
    cast(days_silent as integer) as days_silent,
    cast(calls as integer) as calls,
    cast(calls_in_quarter as integer) as calls_lately,
    cast((calls_in_half + 1) / (calls + 2) as float) as call_trend,
    cast(active_days as integer) as active_days,
    cast(active_days_ever as integer) as active_days_ever,
    cast(active_days_ever / days_known as float) as active_share,
    cast(days_silent * active_days_ever / (days_known - days_silent + 2) as float) as days_missed,
    cast(least(days_known, 2 * churn_silent_days) as integer) as days_known,
    cast(talk_minutes as float) as talk_minutes,
    cast(burst_calls / calls as float) as burst_share,
    cast(calls_received as integer) as calls_received,
    cast(received_in_quarter as integer) as received_lately,
    cast(least(received.days_ago, 2 * churn_silent_days) as integer) as days_since_received,
    cast(active_periods / least(ceil(n_before / ((churn_silent_days + 1) // 2)), 8) as float) as active_period_share,
    cast(recent_activity as float) as recent_activity,
    cast(lasting_activity as float) as lasting_activity,
    cast(out_degree as integer) as out_degree,
    cast(in_degree as integer) as in_degree,
    cast((out_degree + in_degree - contacts) / contacts as float) as reciprocity,
    cast(silent_contacts as integer) as silent_contacts,
    cast(quiet_contacts / greatest(logged_contacts, 1) as float) as quiet_contact_share,
    cast(gone_contacts / greatest(logged_contacts, 1) as float) as gone_contact_share,
    cast(silent_call_share as float) as silent_call_share,
    cast(logged_contacts - quiet_contacts as integer) as live_contacts,
    cast(new_contacts as integer) as new_contacts,
    cast(coalesce(with_silent, 0) as integer) as rpis_with_silent,
    cast(coalesce(with_quiet_in_half, 0) as integer) as new_rpis_with_quiet,
    cast(coalesce(quiet_share, 0) as float) as rpi_quiet_share,
    cast(coalesce(silent_share, 0) as float) as rpi_silent_share,
    cast(coalesce(stopped_share, 0) as float) as rpi_stopped_share,
    cast(coalesce(rpis, 0) as integer) as rpis_joined,
    cast(coalesce((rpis_in_half + 1) / (rpis + 4), 0.25) as float) as rpi_trend,
    cast(coalesce(as_source, 0) as integer) as rpis_as_source,
    cast(coalesce(as_leader, 0) as integer) as rpis_as_leader,
    cast(coalesce(as_relay, 0) as integer) as rpis_as_relay,
    cast(coalesce(as_leaf, 0) as integer) as rpis_as_leaf,
    cast(coalesce(stars, 0) as integer) as star_rpis,
    cast(coalesce(chains, 0) as integer) as chain_rpis,
    cast(coalesce(mean_size, 0) as float) as rpi_size,
    cast(coalesce(mean_depth, 0) as float) as rpi_depth
from churn_cases as cases
join churn_usage using (subscriber_id, cutoff_id)
join churn_network using (subscriber_id, cutoff_id)
left join churn_propagation using (subscriber_id, cutoff_id)
join churn_cutoffs using (cutoff_id)
left join churn_past_days as received on received.cutoff_id = cases.cutoff_id and received.day = last_received_on
cross join settings
