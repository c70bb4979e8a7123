-- A p-value as a sentence quotes it.
-- build: macro(p_value)
select case when p_value < 0.001 then 'p < 0.001' else format('p = {:.2g}', p_value) end
