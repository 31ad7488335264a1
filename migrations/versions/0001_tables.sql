-- A fact holds during [valid_from, valid_to). Rows with a batch_id are appended by import
-- workers, and exist for readers only once wiki.published_batch has reached them.
-- Titles have spaces and no namespace prefix. Text that a function returns keeps the default
-- collation: that is the result's, and a condition on it could use no index in another.

---------------------------------------------------------------------------- The wiki as a whole

create table wiki (
    is_only_row boolean primary key default true check (is_only_row),
    generation uuid,  -- changes whenever answers may; null until an import has finished
    published_batch integer not null default 0,
    site jsonb,
    namespaces integer[],  -- null for all
    is_sample boolean not null default false
);
insert into wiki default values;

-- The times that the dumps can answer for, both ends included.
create table coverage (
    first_time timestamptz not null,
    last_time timestamptz not null,
    shown_time timestamptz  -- a current-revision dump shows all its pages, however late their edit
);

create table override (
    flag text not null check (flag in ('disambiguation', 'hidden')),
    namespace integer not null,
    title text not null,
    value boolean not null,
    primary key (flag, namespace, title)
);

------------------------------------------------------------------------------ The import's ledger

-- Workers show this token, so that one left over from a killed import can write nothing.
create table importer (token uuid not null);
insert into importer values (gen_random_uuid());

create table source (
    source_id integer generated always as identity primary key,
    file_name text not null,
    file_size bigint not null,
    sha256 text not null,
    site jsonb not null,
    declared_date timestamptz,
    declared_kind text check (declared_kind in ('history', 'current')),
    first_page integer,
    last_page integer,
    until timestamptz,
    namespaces integer[],
    batch_bytes integer not null,
    wikisr_version text not null,
    is_read boolean not null default false,
    imported_at timestamptz  -- null until it is published
);

-- A batch's row commits together with its data.
create table batch (
    batch_id integer generated always as identity primary key,
    source_id integer,  -- null when it derives stored pages again
    number integer not null,
    unique nulls not distinct (source_id, number)
);

-- One page as one batch held it. A page with several pieces is derived from all of them.
create table piece (
    page_id integer not null,
    batch_id integer not null,
    namespace integer not null,
    revision_count integer not null,
    first_revision_id bigint not null,
    newest_time timestamptz not null,
    parent_id bigint not null,  -- of the first revision; 0 for none
    is_kept boolean not null,
    is_derived boolean not null,
    title text not null,
    landmarks text not null  -- JSON: the revisions that recovering moves needs
);
create index on piece (page_id);

-- Pages without a history, which must not appear at the times of other dumps.
create table page_start (
    page_id integer primary key,
    starts_at timestamptz not null
);

-- Pages that a newer dump lacks.
create table page_end (
    page_id integer primary key,
    ends_at timestamptz not null,
    is_deleted boolean not null  -- else restored under another id, or of a kind that it leaves out
);

-- Packed facts of single batches, as Arrow tables, until the import merges them.
create table staged (
    batch_id integer not null,
    table_name text not null,
    part integer not null,
    interval_count integer not null,
    is_merged boolean not null default false,
    data bytea not null
);
create index on staged (table_name, part, batch_id);
alter table staged alter data set storage external;

------------------------------------------------------------------------------ Revisions and text

create table revision (
    revision_id bigint not null,
    timestamp timestamptz not null,
    contributor_id bigint,
    page_id integer not null,
    batch_id integer not null,
    -- The text is range_chunk.ranges[first_range:last_range]. All four are null if it is unknown.
    byte_count integer,
    range_chunk integer,
    first_range integer,
    last_range integer,
    is_minor boolean not null,
    is_wikitext boolean not null,
    contributor text,
    comment text
);
create index on revision (revision_id);
create index on revision (page_id, timestamp, revision_id);
alter table revision alter comment set statistics 0;

-- Each page's distinct lines, as one stream of UTF-8 a batch, cut every 32,768 bytes.
create table text_chunk (
    batch_id integer not null,
    number integer not null,
    data bytea not null,
    primary key (batch_id, number)
);
alter table text_chunk alter data set statistics 0;

-- Start, end, start, end, ...: places in that stream. Neighbouring revisions have much the same
-- ranges, so they share a row, which PostgreSQL compresses.
create table range_chunk (
    batch_id integer not null,
    number integer not null,
    ranges integer[] not null,
    primary key (batch_id, number)
);
alter table range_chunk alter ranges set statistics 0;

---------------------------------------------------------------------- Facts from a page's history

-- What a page's own history says of its title. Two pages may claim the same; `title` settles it.
create table title_claim (
    valid_from timestamptz not null,
    valid_to timestamptz not null,
    held_until timestamptz not null,
    page_id integer not null,
    batch_id integer not null,
    namespace integer not null,
    redirect_namespace integer,
    is_redirect boolean not null,
    is_moved_in boolean not null,
    title text not null,
    folded_title text collate "C" not null,
    redirect_title text
);

create table link (
    valid_from timestamptz not null,
    valid_to timestamptz not null,
    page_id integer not null,
    batch_id integer not null,
    target_title text not null
);
create index on link (page_id);
create index on link (target_title);

create table category_link (
    valid_from timestamptz not null,
    valid_to timestamptz not null,
    page_id integer not null,
    batch_id integer not null,
    position integer not null,
    category_title text not null
);
create index on category_link (page_id);
create index on category_link (category_title);

-- The switches __DISAMBIG__ and __HIDDENCAT__ are stored as if they were templates.
create table template_use (
    valid_from timestamptz not null,
    valid_to timestamptz not null,
    page_id integer not null,
    batch_id integer not null,
    is_passed_on boolean not null,  -- not on this template's own page, but on those that use it
    template_title text not null
);
create index on template_use (page_id);
create index on template_use (template_title);

------------------------------------------------------------------------------------- Packed facts
-- One row for a key and a group of batches; element i of the arrays is one interval, in
-- seconds since 2000. One fetch serves every date.

-- Visible words of articles, lower-cased.
create table word (
    batch_id integer not null,
    term text not null,
    stem text not null,
    pages integer[] not null,
    counts integer[] not null,
    starts integer[] not null,
    ends integer[] not null,
    -- The longest sentence that holds the word: 2^23 times its length, plus a hash of its words.
    sentences integer[] not null
);
create index on word (term);
create index on word (stem);

-- Links from articles, by target and visible text.
create table anchor (
    batch_id integer not null,
    target_title text not null,
    anchor text not null,
    folded_anchor text collate "C" not null,
    pages integer[] not null,
    counts integer[] not null,
    starts integer[] not null,
    ends integer[] not null
);
create index on anchor (target_title);
create index on anchor (folded_anchor);

alter table word alter pages set statistics 0, alter counts set statistics 0,
    alter starts set statistics 0, alter ends set statistics 0, alter sentences set statistics 0;
alter table anchor alter pages set statistics 0, alter counts set statistics 0,
    alter starts set statistics 0, alter ends set statistics 0;

-- One number a page: 'articles', 'redirects' and 'categories' (each 1), and for articles their
-- 'links' and their 'words' (rounded). A row's intervals start at about the same time and end at
-- about the same time, so a sum at one time needs only the totals of most rows.
create table tally (
    total bigint not null,
    number integer generated always as identity primary key,
    batch_id integer not null,
    first_start integer not null,
    last_start integer not null,
    first_end integer not null,
    last_end integer not null,
    name text not null,
    intervals bytea not null  -- page, count, start and end, as little-endian 32-bit integers
);
alter table tally alter intervals set storage external, alter intervals set statistics 0;

------------------------------------------------------------- Facts across pages, set on publishing

create table title (
    valid_from timestamptz not null,
    valid_to timestamptz not null,
    page_id integer not null,
    namespace integer not null,
    redirect_namespace integer,
    is_redirect boolean not null,
    title text not null,
    folded_title text collate "C" not null,
    redirect_title text
);
create index on title (page_id);
create index on title (title);
create index on title (folded_title);
create index on title (namespace);

-- The page that a title leads to: its own, or the end of its chain of redirects.
create table destination (
    valid_from timestamptz not null,
    valid_to timestamptz not null,
    page_id integer not null,
    namespace integer not null,
    target_id integer not null,
    target_namespace integer not null,
    title text not null
);
create index on destination (title);
create index on destination (target_id);

create table page_flag (
    page_id integer not null,
    flag text not null,
    during tstzmultirange not null,
    primary key (flag, page_id)
);

-- One row, for every category that ever had a page or a subcategory. The last three columns hold
-- big-endian 32-bit integers: the two that are named, a start and an end, and so on.
create table category_history (
    titles text not null,  -- sorted and numbered from 0; each ends in U+001F
    has_maintenance_name bytea,  -- a byte each
    pages bytea not null,  -- category, page id
    edges bytea not null,  -- category, parent
    hidden bytea not null  -- page id, 1
);
alter table category_history alter titles set storage external,
    alter pages set storage external, alter edges set storage external;

-------------------------------------------------------------------------------------- Disposable

-- What some measures compute once for a snapshot. Any row may be deleted at any time.
create table preparation (
    generation uuid not null,
    key text not null,
    part integer not null,
    stored_at timestamptz not null default now(),
    data bytea not null,
    primary key (generation, key, part)
);
alter table preparation alter data set storage external;
