-- One row per number and attribute. A number may have several rows, if those that have a value agree.
select
    min(spelling) as spelling,
    attribute,
    max(value) as value,
    kind,
    if(min(value) <> max(value), number, null) as contradicted
from previous
where number is not null
group by number, attribute, kind
order by all
