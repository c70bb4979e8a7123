-- Whether a text has the form that pseudonym gives.
-- build: inline macro(text)
select regexp_full_match(text, '[a-p]{20}')
