-- One row: whether anything in the inputs tells calls from texts. If not, the rows are whatever the setting kinds says.
-- build: internal table
select exists (from records where is_text) or exists (from readings where item = 'kind') as are_told
