-- What the words in a row's direction, kind and status cells say. `words` holds those cells, joined. They take few
-- values, so each is looked up once. The words and the codes that stand for them are in vocabulary.toml.
with cells as (
    select
        words,
        unnest($word_columns::struct(is_direction boolean, codes varchar[][])[], recursive := true),
        trim(unnest(string_split(translate(
            words,
            'ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ０１２３４５６７８９',
            'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789'
        ), chr(31)))) as text
    from (select distinct words from previous)
),

decoded as (
    select *, coalesce(list_filter(codes, lambda code: regexp_full_match(lower(text), code[1]))[1][2], text) as word
    from cells
),

tokens as (
    select
        *,
        regexp_extract_all(lower(regexp_replace(strip_accents(word), '([a-z])([A-Z])', '\1 \2', 'g')), '[a-z0-9]+') as parts
    from decoded
),

-- "No answer" and "NO_ANSWER" are the word noanswer.
terms as (
    select *, parts || [array_to_string(parts, '')] || list_transform(parts, lambda part, i: part || parts[i + 1]) as said
    from tokens
)

select
    words,
    bool_or(case
        when not is_direction then null
        when list_has_any(said, $outgoing) then true
        when list_has_any(said, $incoming) then false
    end) as is_outgoing,
    bool_or(list_has_any(said, $text || $call || $neither)) as tells_kind,
    bool_or(list_has_any(said, $text)) as says_text,
    bool_or(list_has_any(said, $neither) and not list_has_any(said, $text || $call)) as says_neither,
    bool_or(list_has_any(said, $unanswered)) as says_unanswered,
    bool_or(word = 'unpicked') as says_unpicked,  -- A column named "answered" says no.
    bool_or(word = 'menu') as says_menu,
    bool_or(word = 'callstate') as says_state
from terms
group by words
order by words
