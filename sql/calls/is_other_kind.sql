-- Whether the setting kinds leaves out a row that is a text, or one that is not.
-- build: internal macro(is_text)
select if(is_text, 'calls', 'texts') = (select kinds from settings)
