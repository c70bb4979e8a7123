-- One row per cut-off and subscriber active at it, with what was known of them then.
-- The window is the churn_silent_days logged days before the cut-off, and "lately" is its last quarter. Calls are
-- counted over the window; contacts and RPIs over twice that. A person is quiet with no call lately, silent with
-- none in the window's last half, and gone with none in the window. That is known only of fully logged
-- subscribers, so outsiders are left out of the shares of contacts and of RPI members.
-- The end of the log has everyone. In a large log, the other cut-offs have a sample.
-- build: table per subscriber
select
    subscriber_id,  -- The subscriber.
    cases.cutoff,  -- The first day that the features do not see.
    role,  -- What the cut-off is for: train, test or score.
    has_churned,  -- Whether they churned in the following window. NULL at the end of the log.
    cast(days_silent as integer) as days_silent,  -- Whole logged days since their last call.
    cast(calls as integer) as calls,  -- Calls made.
    cast(calls_in_quarter as integer) as calls_lately,  -- Calls made lately.
    cast((calls_in_half + 1) / (calls + 2) as float) as call_trend,  -- Smoothed share of their calls that fall in the last half. 0.5 is steady.
    cast(active_days as integer) as active_days,  -- Days of the window with a call.
    cast(active_days_ever as integer) as active_days_ever,  -- Days with a call since the log began.
    cast(active_days_ever / days_known as float) as active_share,  -- Their share of the days since the first call.
    cast(days_silent * active_days_ever / (days_known - days_silent + 2) as float) as days_missed,  -- Days with a call that their earlier habit would have put into the silence.
    cast(least(days_known, 2 * churn_silent_days) as integer) as days_known,  -- Logged days since their first call, up to two windows.
    cast(talk_minutes as float) as talk_minutes,  -- Minutes of the calls made. An unknown duration counts as 0.
    cast(burst_calls / calls as float) as burst_share,  -- Share of their calls made within burst_gap_s of the one before.
    cast(calls_received as integer) as calls_received,  -- Calls received.
    cast(received_in_quarter as integer) as received_lately,  -- Calls received lately.
    cast(out_degree as integer) as out_degree,  -- People they called.
    cast(in_degree as integer) as in_degree,  -- People who called them.
    cast((out_degree + in_degree - contacts) / contacts as float) as reciprocity,  -- Share of their contacts with calls both ways.
    cast(silent_contacts as integer) as silent_contacts,  -- Contacts who went silent.
    cast(quiet_contacts / greatest(logged_contacts, 1) as float) as quiet_contact_share,  -- Share of their contacts who went quiet.
    cast(gone_contacts / greatest(logged_contacts, 1) as float) as gone_contact_share,  -- Share of their contacts who are gone.
    cast(silent_call_share as float) as silent_call_share,  -- Share of their calls, in or out, with contacts who went silent.
    cast(coalesce(with_silent, 0) as integer) as rpis_with_silent,  -- RPIs shared with someone who went silent.
    cast(coalesce(with_quiet_in_half, 0) as integer) as new_rpis_with_quiet,  -- RPIs of the last half shared with someone who went quiet.
    cast(coalesce(quiet_share, 0) as float) as rpi_quiet_share,  -- Largest smoothed share of an RPI's other members who went quiet.
    cast(coalesce(silent_share, 0) as float) as rpi_silent_share,  -- Largest smoothed share of an RPI's other members who went silent.
    cast(coalesce(stopped_share, 0) as float) as rpi_stopped_share,  -- Largest smoothed share whose last call came within an eighth of a window of the RPI, and at least that long ago.
    cast(coalesce(rpis, 0) as integer) as rpis_joined,  -- RPIs joined.
    cast(coalesce((rpis_in_half + 1) / (rpis + 4), 0.25) as float) as rpi_trend,  -- Smoothed share of those that fall in the window's last half. 0.25 is steady.
    cast(coalesce(as_source, 0) as integer) as rpis_as_source,  -- RPIs that they started.
    cast(coalesce(as_leader, 0) as integer) as rpis_as_leader,  -- RPIs that they led.
    cast(coalesce(as_relay, 0) as integer) as rpis_as_relay,  -- RPIs in which they were brought in and brought in others.
    cast(coalesce(as_leaf, 0) as integer) as rpis_as_leaf,  -- RPIs in which they brought nobody in.
    cast(coalesce(stars, 0) as integer) as star_rpis,  -- Their RPIs that are one of the three kinds of star.
    cast(coalesce(chains, 0) as integer) as chain_rpis,  -- Their RPIs that are chains.
    cast(coalesce(mean_size, 0) as float) as rpi_size,  -- Mean number of people in their RPIs, or 0.
    cast(coalesce(mean_depth, 0) as float) as rpi_depth  -- Mean depth of their RPIs, or 0.
from churn_cases as cases
join churn_usage using (subscriber_id, cutoff_id)
join churn_network using (subscriber_id, cutoff_id)
left join churn_propagation using (subscriber_id, cutoff_id)
join churn_cutoffs using (cutoff_id)
cross join settings
