-- Whether the setting kinds leaves out a row that is a text, or one that is not.
-- build: internal macro(is_text)
select case when is_text then 'calls' else 'texts' end = (select kinds from settings) and (select are_told from internal.told_kinds)
