SET check_function_bodies = false;
SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA released;
CREATE FUNCTION released.iso_time(t timestamp with time zone) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN replace(to_char((t AT TIME ZONE 'UTC'::text), 'YYYY-MM-DD"T"HH24:MI:SS"Z"'::text), 'T00:00:00Z'::text, ''::text);
CREATE TABLE released.coverage (
    first_time timestamp with time zone NOT NULL,
    last_time timestamp with time zone NOT NULL,
    shown_time timestamp with time zone
);
CREATE FUNCTION released.explain_coverage(t timestamp with time zone) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT format('This wiki cannot answer for %s. It holds %s. %s'::text, COALESCE(released.iso_time(explain_coverage.t), (explain_coverage.t)::text, 'a null time'::text), string_agg(
         CASE
             WHEN (coverage.shown_time IS NULL) THEN ('the history up to '::text || released.iso_time(coverage.last_time))
             ELSE (('a current-revision dump of '::text || released.iso_time(coverage.last_time)) || ', which says nothing true about other days'::text)
         END, ' and '::text ORDER BY coverage.last_time),
         CASE
             WHEN (explain_coverage.t > max(coverage.last_time)) THEN 'For later times import a newer dump, or give the true date of this one with --as-of.'::text
             ELSE 'For earlier times import a pages-meta-history dump.'::text
         END) AS format
    FROM released.coverage;
END;
CREATE FUNCTION released.refuse(code text, message text) RETURNS timestamp with time zone
    LANGUAGE plpgsql PARALLEL SAFE
    AS $$
begin
    raise exception using errcode = code, message = message;
end
$$;
CREATE TABLE released.wiki (
    is_only_row boolean DEFAULT true NOT NULL,
    generation uuid,
    published_batch integer DEFAULT 0 NOT NULL,
    site jsonb,
    namespaces integer[],
    is_sample boolean DEFAULT false NOT NULL,
    CONSTRAINT wiki_is_only_row_check CHECK (is_only_row)
);
CREATE FUNCTION released.published_batch() RETURNS integer
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT wiki.published_batch
    FROM released.wiki
   WHERE ((wiki.generation IS NOT NULL) OR (released.refuse('WS001'::text, 'The import of this wiki is unfinished. Wait for it, or run the same import again to resume it.'::text) IS NULL));
END;
CREATE FUNCTION released.moment(t timestamp with time zone, OUT instant timestamp with time zone, OUT second integer, OUT batch integer) RETURNS record
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT checked.instant,
     GREATEST((floor(EXTRACT(epoch FROM checked.instant)) - (946684800)::numeric), ('-2147483648'::integer)::numeric) AS "greatest",
     batch.batch
    FROM released.published_batch() batch(batch),
     LATERAL ( SELECT COALESCE(( SELECT COALESCE(coverage.shown_time, moment.t) AS "coalesce"
                    FROM released.coverage
                   WHERE ((date_trunc('second'::text, moment.t) >= coverage.first_time) AND (date_trunc('second'::text, moment.t) <= coverage.last_time))
                   ORDER BY coverage.first_time
                  LIMIT 1), released.refuse('WS002'::text, released.explain_coverage(moment.t))) AS instant
           WHERE (batch.batch IS NOT NULL)) checked;
END;
CREATE TABLE released.anchor (
    batch_id integer NOT NULL,
    target_title text NOT NULL,
    anchor text NOT NULL,
    folded_anchor text NOT NULL COLLATE pg_catalog."C",
    pages integer[] NOT NULL,
    counts integer[] NOT NULL,
    starts integer[] NOT NULL,
    ends integer[] NOT NULL
);
ALTER TABLE ONLY released.anchor ALTER COLUMN pages SET STATISTICS 0;
ALTER TABLE ONLY released.anchor ALTER COLUMN counts SET STATISTICS 0;
ALTER TABLE ONLY released.anchor ALTER COLUMN starts SET STATISTICS 0;
ALTER TABLE ONLY released.anchor ALTER COLUMN ends SET STATISTICS 0;
CREATE FUNCTION released.anchor_at(t timestamp with time zone) RETURNS TABLE(page_id integer, target_title text, anchor text, count integer)
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT i.page_id,
     a.target_title,
     a.anchor,
     i.count
    FROM (released.moment(anchor_at.t) m(instant, second, batch)
      JOIN released.anchor a ON ((a.batch_id <= m.batch))),
     LATERAL ( SELECT unnest(a.pages) AS unnest,
             unnest(a.counts) AS unnest,
             unnest(a.starts) AS unnest,
             unnest(a.ends) AS unnest) i(page_id, count, valid_from, valid_to)
   WHERE ((i.valid_from <= m.second) AND (m.second < i.valid_to) AND ((released.moment(anchor_at.t)).batch IS NOT NULL));
END;
CREATE TABLE released.page_flag (
    page_id integer NOT NULL,
    flag text NOT NULL,
    during tstzmultirange NOT NULL
);
CREATE TABLE released.title (
    valid_from timestamp with time zone NOT NULL,
    valid_to timestamp with time zone NOT NULL,
    page_id integer NOT NULL,
    namespace integer NOT NULL,
    redirect_namespace integer,
    is_redirect boolean NOT NULL,
    title text NOT NULL,
    folded_title text NOT NULL COLLATE pg_catalog."C",
    redirect_title text
);
CREATE FUNCTION released.category_at(t timestamp with time zone) RETURNS TABLE(page_id integer, title text, is_hidden boolean)
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT p.page_id,
     p.title,
     COALESCE((f.during @> m.instant), false) AS "coalesce"
    FROM ((released.moment(category_at.t) m(instant, second, batch)
      JOIN released.title p ON (((p.valid_from <= m.instant) AND (m.instant < p.valid_to))))
      LEFT JOIN released.page_flag f ON (((f.flag = 'hidden'::text) AND (f.page_id = p.page_id))))
   WHERE ((p.namespace = 14) AND ((released.moment(category_at.t)).batch IS NOT NULL));
END;
CREATE TABLE released.category_link (
    valid_from timestamp with time zone NOT NULL,
    valid_to timestamp with time zone NOT NULL,
    page_id integer NOT NULL,
    batch_id integer NOT NULL,
    "position" integer NOT NULL,
    category_title text NOT NULL
);
CREATE FUNCTION released.category_link_at(t timestamp with time zone) RETURNS TABLE(page_id integer, category_title text, "position" integer)
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT c.page_id,
     c.category_title,
     c."position"
    FROM (released.moment(category_link_at.t) m(instant, second, batch)
      JOIN released.category_link c ON (((c.valid_from <= m.instant) AND (m.instant < c.valid_to) AND (c.batch_id <= m.batch))))
   WHERE ((released.moment(category_link_at.t)).batch IS NOT NULL);
END;
CREATE TABLE released.destination (
    valid_from timestamp with time zone NOT NULL,
    valid_to timestamp with time zone NOT NULL,
    page_id integer NOT NULL,
    namespace integer NOT NULL,
    target_id integer NOT NULL,
    target_namespace integer NOT NULL,
    title text NOT NULL
);
CREATE FUNCTION released.destination_at(t timestamp with time zone) RETURNS TABLE(page_id integer, namespace integer, title text, target_id integer, target_namespace integer)
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT d.page_id,
     d.namespace,
     d.title,
     d.target_id,
     d.target_namespace
    FROM (released.moment(destination_at.t) m(instant, second, batch)
      JOIN released.destination d ON (((d.valid_from <= m.instant) AND (m.instant < d.valid_to))))
   WHERE ((released.moment(destination_at.t)).batch IS NOT NULL);
END;
CREATE TABLE released.link (
    valid_from timestamp with time zone NOT NULL,
    valid_to timestamp with time zone NOT NULL,
    page_id integer NOT NULL,
    batch_id integer NOT NULL,
    target_title text NOT NULL
);
CREATE FUNCTION released.link_at(t timestamp with time zone) RETURNS TABLE(page_id integer, target_title text, target_id integer, target_namespace integer)
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT l.page_id,
     l.target_title,
     d.target_id,
     d.target_namespace
    FROM ((released.moment(link_at.t) m(instant, second, batch)
      JOIN released.link l ON (((l.valid_from <= m.instant) AND (m.instant < l.valid_to) AND (l.batch_id <= m.batch))))
      LEFT JOIN released.destination d ON (((d.title = l.target_title) AND (d.namespace = 0) AND (d.valid_from <= m.instant) AND (m.instant < d.valid_to))))
   WHERE ((released.moment(link_at.t)).batch IS NOT NULL);
END;
CREATE TABLE released.revision (
    revision_id bigint NOT NULL,
    "timestamp" timestamp with time zone NOT NULL,
    contributor_id bigint,
    page_id integer NOT NULL,
    batch_id integer NOT NULL,
    byte_count integer,
    range_chunk integer,
    first_range integer,
    last_range integer,
    is_minor boolean NOT NULL,
    is_wikitext boolean NOT NULL,
    contributor text,
    comment text
);
ALTER TABLE ONLY released.revision ALTER COLUMN comment SET STATISTICS 0;
CREATE FUNCTION released.page_at(t timestamp with time zone) RETURNS TABLE(page_id integer, namespace integer, title text, revision_id bigint, is_redirect boolean, is_disambiguation boolean)
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT p.page_id,
     p.namespace,
     p.title,
     ( SELECT r.revision_id
            FROM released.revision r
           WHERE ((r.page_id = p.page_id) AND (r."timestamp" <= m.instant) AND (r.batch_id <= m.batch) AND (r.byte_count IS NOT NULL))
           ORDER BY r."timestamp" DESC, r.revision_id DESC
          LIMIT 1) AS revision_id,
     p.is_redirect,
     COALESCE((f.during @> m.instant), false) AS "coalesce"
    FROM ((released.moment(page_at.t) m(instant, second, batch)
      JOIN released.title p ON (((p.valid_from <= m.instant) AND (m.instant < p.valid_to))))
      LEFT JOIN released.page_flag f ON (((f.flag = 'disambiguation'::text) AND (f.page_id = p.page_id))))
   WHERE ((released.moment(page_at.t)).batch IS NOT NULL);
END;
CREATE FUNCTION released.redirect_at(t timestamp with time zone) RETURNS TABLE(page_id integer, namespace integer, title text, target_namespace integer, target_title text, target_id integer)
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT p.page_id,
     p.namespace,
     p.title,
     p.redirect_namespace,
     p.redirect_title,
     d.target_id
    FROM ((released.moment(redirect_at.t) m(instant, second, batch)
      JOIN released.title p ON (((p.valid_from <= m.instant) AND (m.instant < p.valid_to))))
      LEFT JOIN released.destination d ON (((d.title = p.title) AND (d.namespace = p.namespace) AND (d.valid_from <= m.instant) AND (m.instant < d.valid_to))))
   WHERE (p.is_redirect AND ((released.moment(redirect_at.t)).batch IS NOT NULL));
END;
CREATE TABLE released.range_chunk (
    batch_id integer NOT NULL,
    number integer NOT NULL,
    ranges integer[] NOT NULL
);
ALTER TABLE ONLY released.range_chunk ALTER COLUMN ranges SET STATISTICS 0;
CREATE TABLE released.text_chunk (
    batch_id integer NOT NULL,
    number integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY released.text_chunk ALTER COLUMN data SET STATISTICS 0;
CREATE FUNCTION released.revision_text(revision_id bigint) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 WITH wanted AS MATERIALIZED (
          SELECT r.batch_id,
             c.ranges[r.first_range:r.last_range] AS ranges
            FROM ((released.published_batch() batch(batch)
              JOIN released.revision r ON ((r.batch_id <= batch.batch)))
              JOIN released.range_chunk c ON (((c.batch_id = r.batch_id) AND (c.number = r.range_chunk))))
           WHERE (r.revision_id = revision_text.revision_id)
          LIMIT 1
         ), slice AS MATERIALIZED (
          SELECT wanted.batch_id,
             i.i,
             number.number,
             GREATEST((wanted.ranges[i.i] - (number.number * 32768)), 0) AS start,
             LEAST((wanted.ranges[(i.i + 1)] - (number.number * 32768)), 32768) AS stop
            FROM wanted,
             LATERAL generate_series(1, cardinality(wanted.ranges), 2) i(i),
             LATERAL generate_series((wanted.ranges[i.i] / 32768), (wanted.ranges[(i.i + 1)] / 32768)) number(number)
         ), chunk AS MATERIALIZED (
          SELECT needed.number,
             ( SELECT (c.data || '\x'::bytea)
                    FROM released.text_chunk c
                   WHERE ((c.batch_id = needed.batch_id) AND (c.number = needed.number))) AS data
            FROM ( SELECT DISTINCT slice.batch_id,
                     slice.number
                    FROM slice) needed
         ), part AS MATERIALIZED (
          SELECT slice.i,
             slice.number,
             SUBSTRING(chunk.data FROM (slice.start + 1) FOR (slice.stop - slice.start)) AS data
            FROM (slice
              JOIN chunk USING (number))
         )
  SELECT convert_from(string_agg(part.data, '\x'::bytea ORDER BY part.i, part.number), 'UTF8'::name) AS convert_from
    FROM part;
END;
CREATE TABLE released.template_use (
    valid_from timestamp with time zone NOT NULL,
    valid_to timestamp with time zone NOT NULL,
    page_id integer NOT NULL,
    batch_id integer NOT NULL,
    is_passed_on boolean NOT NULL,
    template_title text NOT NULL
);
CREATE FUNCTION released.template_use_at(t timestamp with time zone) RETURNS TABLE(page_id integer, template_title text)
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT u.page_id,
     u.template_title
    FROM (released.moment(template_use_at.t) m(instant, second, batch)
      JOIN released.template_use u ON (((u.valid_from <= m.instant) AND (m.instant < u.valid_to) AND (u.batch_id <= m.batch))))
   WHERE ((NOT u.is_passed_on) AND (u.template_title <> ALL (ARRAY['__DISAMBIG__'::text, '__HIDDENCAT__'::text])) AND ((released.moment(template_use_at.t)).batch IS NOT NULL));
END;
CREATE TABLE released.word (
    batch_id integer NOT NULL,
    term text NOT NULL,
    stem text NOT NULL,
    pages integer[] NOT NULL,
    counts integer[] NOT NULL,
    starts integer[] NOT NULL,
    ends integer[] NOT NULL,
    sentences integer[] NOT NULL
);
ALTER TABLE ONLY released.word ALTER COLUMN pages SET STATISTICS 0;
ALTER TABLE ONLY released.word ALTER COLUMN counts SET STATISTICS 0;
ALTER TABLE ONLY released.word ALTER COLUMN starts SET STATISTICS 0;
ALTER TABLE ONLY released.word ALTER COLUMN ends SET STATISTICS 0;
ALTER TABLE ONLY released.word ALTER COLUMN sentences SET STATISTICS 0;
CREATE FUNCTION released.term_at(t timestamp with time zone) RETURNS TABLE(term text, page_id integer, count integer, stem text)
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT w.term,
     i.page_id,
     i.count,
     w.stem
    FROM (released.moment(term_at.t) m(instant, second, batch)
      JOIN released.word w ON ((w.batch_id <= m.batch))),
     LATERAL ( SELECT unnest(w.pages) AS unnest,
             unnest(w.counts) AS unnest,
             unnest(w.starts) AS unnest,
             unnest(w.ends) AS unnest) i(page_id, count, valid_from, valid_to)
   WHERE ((i.valid_from <= m.second) AND (m.second < i.valid_to) AND ((released.moment(term_at.t)).batch IS NOT NULL));
END;
CREATE TABLE released.batch (
    batch_id integer NOT NULL,
    source_id integer,
    number integer NOT NULL
);
ALTER TABLE released.batch ALTER COLUMN batch_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME released.batch_batch_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE released.category_history (
    titles text NOT NULL,
    has_maintenance_name bytea,
    pages bytea NOT NULL,
    edges bytea NOT NULL,
    hidden bytea NOT NULL
);
ALTER TABLE ONLY released.category_history ALTER COLUMN titles SET STORAGE EXTERNAL;
ALTER TABLE ONLY released.category_history ALTER COLUMN pages SET STORAGE EXTERNAL;
ALTER TABLE ONLY released.category_history ALTER COLUMN edges SET STORAGE EXTERNAL;
CREATE TABLE released.importer (
    token uuid NOT NULL
);
CREATE TABLE released.override (
    flag text NOT NULL,
    namespace integer NOT NULL,
    title text NOT NULL,
    value boolean NOT NULL,
    CONSTRAINT override_flag_check CHECK ((flag = ANY (ARRAY['disambiguation'::text, 'hidden'::text])))
);
CREATE TABLE released.page_end (
    page_id integer NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    is_deleted boolean NOT NULL
);
CREATE TABLE released.page_start (
    page_id integer NOT NULL,
    starts_at timestamp with time zone NOT NULL
);
CREATE TABLE released.piece (
    page_id integer NOT NULL,
    batch_id integer NOT NULL,
    namespace integer NOT NULL,
    revision_count integer NOT NULL,
    first_revision_id bigint NOT NULL,
    newest_time timestamp with time zone NOT NULL,
    parent_id bigint NOT NULL,
    is_kept boolean NOT NULL,
    is_derived boolean NOT NULL,
    title text NOT NULL,
    landmarks text NOT NULL
);
CREATE TABLE released.preparation (
    generation uuid NOT NULL,
    key text NOT NULL,
    part integer NOT NULL,
    stored_at timestamp with time zone DEFAULT now() NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY released.preparation ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE TABLE released.source (
    source_id integer NOT NULL,
    file_name text NOT NULL,
    file_size bigint NOT NULL,
    sha256 text NOT NULL,
    site jsonb NOT NULL,
    declared_date timestamp with time zone,
    declared_kind text,
    first_page integer,
    last_page integer,
    until timestamp with time zone,
    namespaces integer[],
    batch_bytes integer NOT NULL,
    wikisr_version text NOT NULL,
    is_read boolean DEFAULT false NOT NULL,
    imported_at timestamp with time zone,
    CONSTRAINT source_declared_kind_check CHECK ((declared_kind = ANY (ARRAY['history'::text, 'current'::text])))
);
ALTER TABLE released.source ALTER COLUMN source_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME released.source_source_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE released.staged (
    batch_id integer NOT NULL,
    table_name text NOT NULL,
    part integer NOT NULL,
    interval_count integer NOT NULL,
    is_merged boolean DEFAULT false NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY released.staged ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE TABLE released.tally (
    total bigint NOT NULL,
    number integer NOT NULL,
    batch_id integer NOT NULL,
    first_start integer NOT NULL,
    last_start integer NOT NULL,
    first_end integer NOT NULL,
    last_end integer NOT NULL,
    name text NOT NULL,
    intervals bytea NOT NULL
);
ALTER TABLE ONLY released.tally ALTER COLUMN intervals SET STATISTICS 0;
ALTER TABLE ONLY released.tally ALTER COLUMN intervals SET STORAGE EXTERNAL;
ALTER TABLE released.tally ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME released.tally_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE released.title_claim (
    valid_from timestamp with time zone NOT NULL,
    valid_to timestamp with time zone NOT NULL,
    held_until timestamp with time zone NOT NULL,
    page_id integer NOT NULL,
    batch_id integer NOT NULL,
    namespace integer NOT NULL,
    redirect_namespace integer,
    is_redirect boolean NOT NULL,
    is_moved_in boolean NOT NULL,
    title text NOT NULL,
    folded_title text NOT NULL COLLATE pg_catalog."C",
    redirect_title text
);
CREATE TABLE released.wikisr_version (
    version_num character varying(32) NOT NULL
);
INSERT INTO released.anchor VALUES
	(1, 'Cat', 'Cat', 'cat', '{4}', '{1}', '{157852800}', '{2147483647}'),
	(1, 'Mice', 'mouse', 'mouse', '{1}', '{1}', '{189388800}', '{2147483647}');
INSERT INTO released.batch OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 0);
INSERT INTO released.category_history VALUES
	('Pets', '\x00', '\x00000000000000050968a4807fffffff', '\x', '\x00000005000000010968a4807fffffff');
INSERT INTO released.category_link VALUES
	('2006-01-01 00:00:00+00', 'infinity', 1, 1, 0, 'Pets');
INSERT INTO released.coverage VALUES
	('-infinity', '2008-01-01 00:00:00+00', NULL);
INSERT INTO released.destination VALUES
	('2005-01-01 00:00:00+00', 'infinity', 1, 0, 1, 0, 'Cat'),
	('2007-01-01 00:00:00+00', 'infinity', 2, 0, 2, 0, 'Mouse'),
	('2005-01-01 00:00:00+00', '2007-01-01 00:00:00+00', 2, 0, 2, 0, 'Rodent'),
	('2005-01-01 00:00:00+00', 'infinity', 4, 0, 4, 0, 'Jaguar'),
	('2005-01-01 00:00:00+00', 'infinity', 5, 14, 5, 14, 'Pets'),
	('2007-01-01 00:00:00+00', 'infinity', 3, 0, 2, 0, 'Mice');
INSERT INTO released.importer VALUES
	('8915bc80-f5d5-4f28-a023-4085cfa5edcb');
INSERT INTO released.link VALUES
	('2006-01-01 00:00:00+00', 'infinity', 1, 1, 'Mice'),
	('2005-01-01 00:00:00+00', 'infinity', 4, 1, 'Cat');
INSERT INTO released.page_flag VALUES
	(4, 'disambiguation', '{["2005-01-01 00:00:00+00",infinity)}'),
	(5, 'hidden', '{["2005-01-01 00:00:00+00",infinity)}');
INSERT INTO released.piece VALUES
	(1, 1, 0, 2, 1001, '2006-01-01 00:00:00+00', 0, true, true, 'Cat', '[[1104537600, 1001, 1124343721, null], [1136073600, 1002, 4033437945, null]]'),
	(2, 1, 0, 2, 2001, '2007-01-01 00:00:00+00', 0, true, true, 'Mouse', '[[1104537600, 2001, 782945300, null], [1167609600, 2002, 782945300, "[[Rodent]] moved to [[Mouse]]"]]'),
	(3, 1, 0, 1, 3001, '2007-01-01 00:00:00+00', 0, true, true, 'Mice', '[[1167609600, 3001, 3209706139, null]]'),
	(4, 1, 0, 2, 4001, '2006-01-01 00:00:00+00', 0, true, true, 'Jaguar', '[[1104537600, 4001, 601030737, null], [1136073600, 4002, null, null]]'),
	(5, 1, 14, 1, 5001, '2005-01-01 00:00:00+00', 0, true, true, 'Pets', '[[1104537600, 5001, 4248079606, null]]');
INSERT INTO released.range_chunk VALUES
	(1, 0, '{0,6,7,55,56,64,56,64,65,84,85,105,106,119}');
INSERT INTO released.revision VALUES
	(1001, '2005-01-01 00:00:00+00', 1, 1, 1, 6, 0, 1, 2, false, true, 'Editor', NULL),
	(1002, '2006-01-01 00:00:00+00', 1, 1, 1, 48, 0, 3, 4, false, true, 'Editor', NULL),
	(2001, '2005-01-01 00:00:00+00', 1, 2, 1, 8, 0, 5, 6, false, true, 'Editor', NULL),
	(2002, '2007-01-01 00:00:00+00', 1, 2, 1, 8, 0, 7, 8, false, true, 'Editor', '[[Rodent]] moved to [[Mouse]]'),
	(3001, '2007-01-01 00:00:00+00', 1, 3, 1, 19, 0, 9, 10, false, true, 'Editor', NULL),
	(4001, '2005-01-01 00:00:00+00', 1, 4, 1, 20, 0, 11, 12, false, true, 'Editor', NULL),
	(5001, '2005-01-01 00:00:00+00', 1, 5, 1, 13, 0, 13, 14, false, true, 'Editor', NULL),
	(4002, '2006-01-01 00:00:00+00', 1, 4, 1, NULL, NULL, NULL, NULL, false, true, 'Editor', NULL);
INSERT INTO released.source OVERRIDING SYSTEM VALUE VALUES
	(1, 'tiny.xml', 2540, 'b1deab964571ae0cd755a68f91d534e9379465ed2e59964f3e47e131dd0eb959', '{"name": "tinywiki", "base_url": "https://tiny.example/wiki/Main_Page", "language": "en", "namespaces": [[0, ""], [1, "Talk"], [2, "User"], [4, "Project"], [6, "File"], [10, "Template"], [14, "Category"]], "case_sensitive": []}', '2008-01-01 00:00:00+00', NULL, NULL, NULL, NULL, NULL, 8388608, '0.1.0', true, '2027-01-02 15:22:39.234874+00');
INSERT INTO released.tally OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 1, 157852800, 157852800, 220924800, 220924800, 'articles', '\x020000000100000080a46809800b2b0d'),
	(3, 2, 1, 157852800, 220924800, 2147483647, 2147483647, 'articles', '\x010000000100000080a46809ffffff7f0200000001000000800b2b0dffffff7f040000000100000080a46809ffffff7f'),
	(1, 3, 1, 157852800, 157852800, 2147483647, 2147483647, 'categories', '\x050000000100000080a46809ffffff7f'),
	(2, 4, 1, 157852800, 189388800, 2147483647, 2147483647, 'links', '\x010000000100000000d8490bffffff7f040000000100000080a46809ffffff7f'),
	(1, 5, 1, 220924800, 220924800, 2147483647, 2147483647, 'redirects', '\x0300000001000000800b2b0dffffff7f'),
	(4, 6, 1, 157852800, 157852800, 189388800, 220924800, 'words', '\x010000000200000080a4680900d8490b020000000200000080a46809800b2b0d'),
	(8, 7, 1, 157852800, 220924800, 2147483647, 2147483647, 'words', '\x010000000500000000d8490bffffff7f0200000002000000800b2b0dffffff7f040000000100000080a46809ffffff7f');
INSERT INTO released.template_use VALUES
	('2005-01-01 00:00:00+00', 'infinity', 4, 1, false, 'Disambig'),
	('2005-01-01 00:00:00+00', 'infinity', 5, 1, false, '__HIDDENCAT__');
INSERT INTO released.text_chunk VALUES
	(1, 0, '\x41206361742e0a4120636174206368617365732061205b5b4d6963657c6d6f7573655d5d2e0a5b5b43617465676f72793a506574735d5d0a41206d6f7573652e0a235245444952454354205b5b4d6f7573655d5d0a7b7b646973616d6269677d7d205b5b4361745d5d0a5f5f48494444454e4341545f5f0a');
INSERT INTO released.title VALUES
	('2005-01-01 00:00:00+00', 'infinity', 1, 0, NULL, false, 'Cat', 'cat', NULL),
	('2007-01-01 00:00:00+00', 'infinity', 2, 0, NULL, false, 'Mouse', 'mouse', NULL),
	('2005-01-01 00:00:00+00', '2007-01-01 00:00:00+00', 2, 0, NULL, false, 'Rodent', 'rodent', NULL),
	('2007-01-01 00:00:00+00', 'infinity', 3, 0, 0, true, 'Mice', 'mice', 'Mouse'),
	('2005-01-01 00:00:00+00', 'infinity', 4, 0, NULL, false, 'Jaguar', 'jaguar', NULL),
	('2005-01-01 00:00:00+00', 'infinity', 5, 14, NULL, false, 'Pets', 'pets', NULL);
INSERT INTO released.title_claim VALUES
	('2005-01-01 00:00:00+00', 'infinity', 'infinity', 1, 1, 0, NULL, false, false, 'Cat', 'cat', NULL),
	('2005-01-01 00:00:00+00', '2007-01-01 00:00:00+00', '2007-01-01 00:00:00+00', 2, 1, 0, NULL, false, false, 'Rodent', 'rodent', NULL),
	('2007-01-01 00:00:00+00', 'infinity', 'infinity', 2, 1, 0, NULL, false, true, 'Mouse', 'mouse', NULL),
	('2007-01-01 00:00:00+00', 'infinity', 'infinity', 3, 1, 0, 0, true, false, 'Mice', 'mice', 'Mouse'),
	('2005-01-01 00:00:00+00', 'infinity', 'infinity', 4, 1, 0, NULL, false, false, 'Jaguar', 'jaguar', NULL),
	('2005-01-01 00:00:00+00', 'infinity', 'infinity', 5, 1, 14, NULL, false, false, 'Pets', 'pets', NULL);
INSERT INTO released.wiki VALUES
	(true, 'e7fd508e-5e4e-4085-b2a3-ce86629a2ab4', 1, '{"name": "tinywiki", "base_url": "https://tiny.example/wiki/Main_Page", "language": "en", "namespaces": [[0, ""], [1, "Talk"], [2, "User"], [4, "Project"], [6, "File"], [10, "Template"], [14, "Category"]], "case_sensitive": []}', NULL, false);
INSERT INTO released.wikisr_version VALUES
	('0001');
INSERT INTO released.word VALUES
	(1, 'a', 'a', '{1,1,2,2}', '{1,2,1,1}', '{157852800,189388800,157852800,220924800}', '{189388800,2147483647,220924800,2147483647}', '{18638655,47087725,23138238,23138238}'),
	(1, 'mouse', 'mous', '{1,2,2}', '{1,1,1}', '{189388800,157852800,220924800}', '{2147483647,220924800,2147483647}', '{47087725,23138238,23138238}'),
	(1, 'cat', 'cat', '{1,1,4}', '{1,1,1}', '{157852800,189388800,157852800}', '{189388800,2147483647,2147483647}', '{18638655,47087725,12559190}'),
	(1, 'chases', 'chase', '{1}', '{1}', '{189388800}', '{2147483647}', '{47087725}');
SELECT pg_catalog.setval('released.batch_batch_id_seq', 1, true);
SELECT pg_catalog.setval('released.source_source_id_seq', 1, true);
SELECT pg_catalog.setval('released.tally_number_seq', 7, true);
ALTER TABLE ONLY released.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (batch_id);
ALTER TABLE ONLY released.batch
    ADD CONSTRAINT batch_source_id_number_key UNIQUE NULLS NOT DISTINCT (source_id, number);
ALTER TABLE ONLY released.override
    ADD CONSTRAINT override_pkey PRIMARY KEY (flag, namespace, title);
ALTER TABLE ONLY released.page_end
    ADD CONSTRAINT page_end_pkey PRIMARY KEY (page_id);
ALTER TABLE ONLY released.page_flag
    ADD CONSTRAINT page_flag_pkey PRIMARY KEY (flag, page_id);
ALTER TABLE ONLY released.page_start
    ADD CONSTRAINT page_start_pkey PRIMARY KEY (page_id);
ALTER TABLE ONLY released.preparation
    ADD CONSTRAINT preparation_pkey PRIMARY KEY (generation, key, part);
ALTER TABLE ONLY released.range_chunk
    ADD CONSTRAINT range_chunk_pkey PRIMARY KEY (batch_id, number);
ALTER TABLE ONLY released.source
    ADD CONSTRAINT source_pkey PRIMARY KEY (source_id);
ALTER TABLE ONLY released.tally
    ADD CONSTRAINT tally_pkey PRIMARY KEY (number);
ALTER TABLE ONLY released.text_chunk
    ADD CONSTRAINT text_chunk_pkey PRIMARY KEY (batch_id, number);
ALTER TABLE ONLY released.wiki
    ADD CONSTRAINT wiki_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY released.wikisr_version
    ADD CONSTRAINT wikisr_version_pkc PRIMARY KEY (version_num);
CREATE INDEX anchor_folded_anchor_idx ON released.anchor USING btree (folded_anchor);
CREATE INDEX anchor_target_title_idx ON released.anchor USING btree (target_title);
CREATE INDEX category_link_category_title_idx ON released.category_link USING btree (category_title);
CREATE INDEX category_link_page_id_idx ON released.category_link USING btree (page_id);
CREATE INDEX destination_target_id_idx ON released.destination USING btree (target_id);
CREATE INDEX destination_title_idx ON released.destination USING btree (title);
CREATE INDEX link_page_id_idx ON released.link USING btree (page_id);
CREATE INDEX link_target_title_idx ON released.link USING btree (target_title);
CREATE INDEX piece_page_id_idx ON released.piece USING btree (page_id);
CREATE INDEX revision_page_id_timestamp_revision_id_idx ON released.revision USING btree (page_id, "timestamp", revision_id);
CREATE INDEX revision_revision_id_idx ON released.revision USING btree (revision_id);
CREATE INDEX staged_table_name_part_batch_id_idx ON released.staged USING btree (table_name, part, batch_id);
CREATE INDEX template_use_page_id_idx ON released.template_use USING btree (page_id);
CREATE INDEX template_use_template_title_idx ON released.template_use USING btree (template_title);
CREATE INDEX title_folded_title_idx ON released.title USING btree (folded_title);
CREATE INDEX title_namespace_idx ON released.title USING btree (namespace);
CREATE INDEX title_page_id_idx ON released.title USING btree (page_id);
CREATE INDEX title_title_idx ON released.title USING btree (title);
CREATE INDEX word_stem_idx ON released.word USING btree (stem);
CREATE INDEX word_term_idx ON released.word USING btree (term);
