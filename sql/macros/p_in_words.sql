-- A p-value as a sentence quotes it.
-- build: macro(p_value)
select if(p_value < 0.001, 'p < 0.001', format('p = {:.2g}', p_value))
