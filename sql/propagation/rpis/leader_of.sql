-- The member with the most children, if those are at least leader_share of the other members.
-- build: inline macro(n_members, busiest_id, busiest_children)
select case when busiest_children / (n_members - 1) >= (select leader_share from settings) then busiest_id end
