-- A number's usual daily figure, as a reason quotes it.
-- build: inline macro(figure)
select coalesce('usually ' || format('{:,.0f}', figure), 'with no earlier ' || noun() || 's')
