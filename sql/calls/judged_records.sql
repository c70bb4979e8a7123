-- The answered rows of the kind that is analysed, each with its fault, if it has one.
-- build: inline per day
select * from judged_rows
where is_answered and not is_other_kind(is_text)
