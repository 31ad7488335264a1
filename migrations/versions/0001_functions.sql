-- BEGIN ATOMIC binds every name now, so a caller's search path cannot lead into another wiki.
-- The *_at functions are single STABLE queries, which the planner inlines. Each one repeats
-- moment(t) in its WHERE clause: that copy runs first, so a bad time fails even with no rows.

create function refuse(code text, message text) returns timestamptz
language plpgsql parallel safe as $$
begin
    raise exception using errcode = code, message = message;
end
$$;

create function iso_time(t timestamptz) returns text
stable parallel safe
return replace(to_char(t at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'), 'T00:00:00Z', '');

-- The newest batch that readers may see.
create function published_batch() returns integer
stable parallel safe
begin atomic
    select published_batch from wiki
    where generation is not null or refuse('WS001',
        'The import of this wiki is unfinished. Wait for it, or run the same import again to '
        'resume it.') is null;
end;

create function explain_coverage(t timestamptz) returns text
stable parallel safe
begin atomic
    select format('This wiki cannot answer for %s. It holds %s. %s',
        coalesce(iso_time(t), t::text, 'a null time'),
        string_agg(
            case when shown_time is null then 'the history up to ' || iso_time(last_time)
            else 'a current-revision dump of ' || iso_time(last_time)
                || ', which says nothing true about other days' end,
            ' and ' order by last_time),
        case when t > max(last_time)
        then 'For later times import a newer dump, or give the true date of this one with --as-of.'
        else 'For earlier times import a pages-meta-history dump.' end)
    from coverage;
end;

-- The instant that stands for t, or an error if the dumps say nothing about t.
create function moment(t timestamptz, out instant timestamptz, out second integer, out batch integer)
stable parallel safe
begin atomic
    select instant, greatest(floor(extract(epoch from instant)) - 946684800, -2147483648), batch
    from published_batch() as batch,
    lateral (
        select coalesce(
            (select coalesce(shown_time, t) from coverage
             where date_trunc('second', t) between first_time and last_time
             order by first_time limit 1),
            refuse('WS002', explain_coverage(t))) as instant
        where batch is not null
    ) as checked;
end;

create function page_at(t timestamptz) returns table (
    page_id integer, namespace integer, title text, revision_id bigint,
    is_redirect boolean, is_disambiguation boolean)
stable parallel safe
begin atomic
    select p.page_id, p.namespace, p.title,
        (select r.revision_id from revision r
         where r.page_id = p.page_id and r.timestamp <= m.instant and r.batch_id <= m.batch
             and r.byte_count is not null
         order by r.timestamp desc, r.revision_id desc limit 1),
        p.is_redirect,
        coalesce(f.during @> m.instant, false)
    from moment(t) m
    join title p on p.valid_from <= m.instant and m.instant < p.valid_to
    left join page_flag f on f.flag = 'disambiguation' and f.page_id = p.page_id
    where (moment(t)).batch is not null;
end;

create function destination_at(t timestamptz) returns table (
    page_id integer, namespace integer, title text, target_id integer, target_namespace integer)
stable parallel safe
begin atomic
    select d.page_id, d.namespace, d.title, d.target_id, d.target_namespace
    from moment(t) m
    join destination d on d.valid_from <= m.instant and m.instant < d.valid_to
    where (moment(t)).batch is not null;
end;

create function redirect_at(t timestamptz) returns table (
    page_id integer, namespace integer, title text,
    target_namespace integer, target_title text, target_id integer)
stable parallel safe
begin atomic
    select p.page_id, p.namespace, p.title, p.redirect_namespace, p.redirect_title, d.target_id
    from moment(t) m
    join title p on p.valid_from <= m.instant and m.instant < p.valid_to
    left join destination d on d.title = p.title and d.namespace = p.namespace
        and d.valid_from <= m.instant and m.instant < d.valid_to
    where p.is_redirect and (moment(t)).batch is not null;
end;

create function link_at(t timestamptz) returns table (
    page_id integer, target_title text, target_id integer, target_namespace integer)
stable parallel safe
begin atomic
    select l.page_id, l.target_title, d.target_id, d.target_namespace
    from moment(t) m
    join link l on l.valid_from <= m.instant and m.instant < l.valid_to and l.batch_id <= m.batch
    left join destination d on d.title = l.target_title and d.namespace = 0
        and d.valid_from <= m.instant and m.instant < d.valid_to
    where (moment(t)).batch is not null;
end;

create function category_link_at(t timestamptz) returns table (
    page_id integer, category_title text, "position" integer)
stable parallel safe
begin atomic
    select c.page_id, c.category_title, c.position
    from moment(t) m
    join category_link c
        on c.valid_from <= m.instant and m.instant < c.valid_to and c.batch_id <= m.batch
    where (moment(t)).batch is not null;
end;

-- Categories that have a page.
create function category_at(t timestamptz) returns table (
    page_id integer, title text, is_hidden boolean)
stable parallel safe
begin atomic
    select p.page_id, p.title, coalesce(f.during @> m.instant, false)
    from moment(t) m
    join title p on p.valid_from <= m.instant and m.instant < p.valid_to
    left join page_flag f on f.flag = 'hidden' and f.page_id = p.page_id
    where p.namespace = 14 and (moment(t)).batch is not null;
end;

create function template_use_at(t timestamptz) returns table (page_id integer, template_title text)
stable parallel safe
begin atomic
    select u.page_id, u.template_title
    from moment(t) m
    join template_use u
        on u.valid_from <= m.instant and m.instant < u.valid_to and u.batch_id <= m.batch
    where not u.is_passed_on and u.template_title not in ('__DISAMBIG__', '__HIDDENCAT__')
        and (moment(t)).batch is not null;
end;

create function term_at(t timestamptz) returns table (
    term text, page_id integer, count integer, stem text)
stable parallel safe
begin atomic
    select w.term, i.page_id, i.count, w.stem
    from moment(t) m
    join word w on w.batch_id <= m.batch,
    lateral (select unnest(pages), unnest(counts), unnest(starts), unnest(ends))
        as i (page_id, count, valid_from, valid_to)
    where i.valid_from <= m.second and m.second < i.valid_to and (moment(t)).batch is not null;
end;

create function anchor_at(t timestamptz) returns table (
    page_id integer, target_title text, anchor text, count integer)
stable parallel safe
begin atomic
    select i.page_id, a.target_title, a.anchor, i.count
    from moment(t) m
    join anchor a on a.batch_id <= m.batch,
    lateral (select unnest(pages), unnest(counts), unnest(starts), unnest(ends))
        as i (page_id, count, valid_from, valid_to)
    where i.valid_from <= m.second and m.second < i.valid_to and (moment(t)).batch is not null;
end;

-- Null for a revision that does not exist or whose text the dump withheld.
create function revision_text(revision_id bigint) returns text
stable parallel safe
begin atomic
    with wanted as materialized (
        select r.batch_id, c.ranges[r.first_range:r.last_range] as ranges
        from published_batch() as batch
        join revision r on r.batch_id <= batch
        join range_chunk c on c.batch_id = r.batch_id and c.number = r.range_chunk
        where r.revision_id = revision_text.revision_id
        limit 1
    ), slice as materialized (
        select batch_id, i, number,
            greatest(ranges[i] - number * 32768, 0) as start,
            least(ranges[i + 1] - number * 32768, 32768) as stop
        from wanted,
            generate_series(1, cardinality(ranges), 2) as i,
            generate_series(ranges[i] / 32768, ranges[i + 1] / 32768) as number
    ), chunk as materialized (
        -- Appending nothing unpacks each chunk once, rather than once a slice.
        select number,
            (select data || ''::bytea from text_chunk c
             where c.batch_id = needed.batch_id and c.number = needed.number) as data
        from (select distinct batch_id, number from slice) as needed
    ), part as materialized (
        select i, number, substring(data from start + 1 for stop - start) as data
        from slice join chunk using (number)
    )
    select convert_from(string_agg(data, ''::bytea order by i, number), 'UTF8') from part;
end;
