SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA belay;


CREATE FUNCTION belay.append(the_name text, expected bigint, the_epoch bigint, due bigint, bodies text[], hashes text[], blobs text[], run_ids text[], run_scopes text[], run_statuses text[], run_jsons text[], interrupt_ids text[], interrupt_scopes text[], interrupt_opens boolean[], interrupt_jsons text[]) RETURNS text
    LANGUAGE plpgsql
    AS $$
   DECLARE
     s belay.sessions;
   BEGIN
     -- A process goes on from what it has appended, so no append may be lost when the server crashes.
     IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
     IF cardinality(hashes) > 0 THEN PERFORM pg_advisory_xact_lock_shared(1112293721, 1); END IF;
     SELECT * INTO s FROM belay.sessions WHERE name = the_name FOR NO KEY UPDATE;
     IF the_epoch IS NOT NULL AND the_epoch IS DISTINCT FROM s.epoch THEN RETURN 'fenced'; END IF;
     IF expected <> coalesce(s.seq, 0) THEN RETURN 'moved'; END IF;

     IF s.id IS NULL THEN
       INSERT INTO belay.sessions (name, scope) VALUES (the_name, run_scopes[1]) ON CONFLICT DO NOTHING RETURNING * INTO s;
       IF s.id IS NULL THEN RETURN 'moved'; END IF;
     END IF;
     FOR i IN 1 .. cardinality(run_ids) LOOP
       INSERT INTO belay.runs AS run (id, session, scope, status, json)
         VALUES (run_ids[i], the_name, run_scopes[i], run_statuses[i], run_jsons[i])
         ON CONFLICT (id) DO UPDATE SET status = excluded.status, json = excluded.json WHERE run.session = the_name;
       IF NOT FOUND THEN RAISE 'Another session has this run id.' USING ERRCODE = 'BL001'; END IF;
     END LOOP;
     FOR i IN 1 .. cardinality(interrupt_ids) LOOP
       INSERT INTO belay.interrupts (id, session, scope, open, json)
         VALUES (interrupt_ids[i], the_name, interrupt_scopes[i], interrupt_opens[i], interrupt_jsons[i])
         ON CONFLICT (id) DO UPDATE SET open = excluded.open, json = excluded.json;
     END LOOP;
     FOR i IN 1 .. cardinality(hashes) LOOP
       INSERT INTO belay.blobs VALUES (hashes[i], blobs[i]) ON CONFLICT DO NOTHING;
       INSERT INTO belay.blob_users VALUES (s.id, hashes[i]) ON CONFLICT DO NOTHING;
     END LOOP;
     INSERT INTO belay.events SELECT s.id, expected + place, body FROM unnest(bodies) WITH ORDINALITY AS given (body, place);
     UPDATE belay.sessions SET seq = expected + cardinality(bodies), due_at = due, updated_at = belay.now() WHERE id = s.id;
     RETURN 'stored';
   END $$;


CREATE FUNCTION belay.append(the_name text, expected bigint, the_epoch bigint, due bigint, bodies text[], hashes text[], blobs text[], run_ids text[], run_scopes text[], run_statuses text[], run_jsons text[], interrupt_ids text[], interrupt_scopes text[], interrupt_opens boolean[], interrupt_jsons text[], run_users text[]) RETURNS text
    LANGUAGE plpgsql
    AS $$
   DECLARE
     result text := belay.append(the_name, expected, the_epoch, due, bodies, hashes, blobs, run_ids, run_scopes,
       run_statuses, run_jsons, interrupt_ids, interrupt_scopes, interrupt_opens, interrupt_jsons);
   BEGIN
     IF result <> 'stored' THEN RETURN result; END IF;
     IF expected = 0 AND run_users[1] IS NOT NULL THEN
       UPDATE belay.sessions SET user_id = run_users[1] WHERE name = the_name;
     END IF;
     FOR i IN 1 .. cardinality(run_ids) LOOP
       CONTINUE WHEN run_users[i] IS NULL;
       UPDATE belay.runs SET user_id = run_users[i] WHERE id = run_ids[i] AND user_id IS NULL;
     END LOOP;
     RETURN result;
   END $$;


CREATE FUNCTION belay.append(the_name text, expected bigint, the_epoch bigint, due bigint, bodies text[], hashes text[], blobs text[], run_ids text[], run_scopes text[], run_statuses text[], run_jsons text[], interrupt_ids text[], interrupt_scopes text[], interrupt_opens boolean[], interrupt_jsons text[], run_users text[], run_times bigint[], run_texts text[]) RETURNS text
    LANGUAGE plpgsql
    AS $$
   DECLARE
     result text := belay.append(the_name, expected, the_epoch, due, bodies, hashes, blobs, '{}', run_scopes,
       '{}', '{}', interrupt_ids, interrupt_scopes, interrupt_opens, interrupt_jsons);
   BEGIN
     IF result <> 'stored' THEN RETURN result; END IF;
     IF expected = 0 AND run_users[1] IS NOT NULL THEN
       UPDATE belay.sessions SET user_id = run_users[1] WHERE name = the_name;
     END IF;
     FOR i IN 1 .. cardinality(run_ids) LOOP
       INSERT INTO belay.runs AS run (id, session, scope, user_id, status, json, created_at, text, text_status)
         VALUES (run_ids[i], the_name, run_scopes[i], run_users[i], run_statuses[i], run_jsons[i], run_times[i],
           run_texts[i], CASE WHEN run_texts[i] IS NOT NULL THEN run_statuses[i] END)
         ON CONFLICT (id) DO UPDATE SET user_id = coalesce(run.user_id, excluded.user_id), status = excluded.status,
           json = excluded.json, created_at = excluded.created_at, text = excluded.text, text_status = excluded.text_status
         WHERE run.session = the_name;
       IF NOT FOUND THEN RAISE 'Another session has this run id.' USING ERRCODE = 'BL001'; END IF;
     END LOOP;
     RETURN result;
   END $$;


CREATE FUNCTION belay.await_changes() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
   BEGIN
     PERFORM pg_advisory_xact_lock(1112293723, (NEW.block % 64)::integer);
     RETURN NEW;
   END $$;


CREATE FUNCTION belay.begin_deletion(the_name text, expected bigint, lapsed bigint) RETURNS text
    LANGUAGE plpgsql
    AS $$
   DECLARE
     s belay.sessions;
     has_rows boolean;
   BEGIN
     SELECT * INTO s FROM belay.sessions WHERE name = the_name FOR UPDATE;
     IF s.lease_until NOT IN (0, lapsed) THEN RETURN 'leased'; END IF;
     IF expected <> s.seq THEN RETURN 'moved'; END IF;
     DELETE FROM belay.sessions WHERE id = s.id;
     -- If there was no row to lock, another process may have created the session since.
     DELETE FROM belay.runs WHERE session = the_name AND NOT EXISTS (SELECT FROM belay.sessions WHERE name = the_name);
     has_rows := FOUND;
     DELETE FROM belay.interrupts WHERE session = the_name AND NOT EXISTS (SELECT FROM belay.sessions WHERE name = the_name);
     IF s.id IS NULL THEN RETURN CASE WHEN has_rows OR FOUND THEN 'deleted' ELSE 'missing' END; END IF;
     INSERT INTO belay.deletions VALUES (s.id);
     RETURN 'deleted';
   END $$;


CREATE FUNCTION belay.delete_session(the_name text, expected bigint) RETURNS text
    LANGUAGE plpgsql
    AS $$
   DECLARE
     s belay.sessions;
     hashes text[];
   BEGIN
     -- No other session may begin to use a blob between the look at its users and its removal.
     PERFORM pg_advisory_xact_lock(1112293721, 1);
     SELECT * INTO s FROM belay.sessions WHERE name = the_name FOR UPDATE;
     IF s.id IS NULL THEN RETURN 'missing'; END IF;
     IF s.lease_until > belay.now() THEN RETURN 'leased'; END IF;
     IF expected <> s.seq THEN RETURN 'moved'; END IF;
     WITH gone AS (DELETE FROM belay.blob_users WHERE session = s.id RETURNING hash) SELECT array_agg(hash) INTO hashes FROM gone;
     DELETE FROM belay.blobs AS blob
       WHERE hash = ANY (hashes) AND NOT EXISTS (SELECT FROM belay.blob_users WHERE hash = blob.hash);
     DELETE FROM belay.events WHERE session = s.id;
     DELETE FROM belay.runs WHERE session = the_name;
     DELETE FROM belay.interrupts WHERE session = the_name;
     DELETE FROM belay.sessions WHERE id = s.id;
     RETURN 'deleted';
   END $$;


CREATE FUNCTION belay.now() RETURNS bigint
    LANGUAGE sql STABLE
    RETURN floor((EXTRACT(epoch FROM statement_timestamp()) * (1000)::numeric));


CREATE FUNCTION belay.number_closing() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
   BEGIN
     NEW.closed_n := nextval('belay.closings');
     RETURN NEW;
   END $$;


CREATE FUNCTION belay.outdate_block() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
   DECLARE
     the_block bigint := coalesce(NEW.n, OLD.n) / 4096;
   BEGIN
     PERFORM pg_advisory_xact_lock_shared(1112293723, (the_block % 64)::integer);
     UPDATE belay.run_blocks SET block = NULL WHERE block = the_block;
     RETURN NULL;
   END $$;


CREATE FUNCTION belay.release(the_name text, the_epoch bigint, expected bigint) RETURNS text
    LANGUAGE plpgsql
    AS $$
   DECLARE
     s belay.sessions;
   BEGIN
     SELECT * INTO s FROM belay.sessions WHERE name = the_name FOR NO KEY UPDATE;
     IF the_epoch IS DISTINCT FROM s.epoch THEN RETURN 'fenced'; END IF;
     IF expected <> s.seq THEN RETURN 'moved'; END IF;
     -- If this is lost in a crash, the lease runs out.
     SET LOCAL synchronous_commit = off;
     UPDATE belay.sessions SET epoch = epoch + 1, lease_until = 0 WHERE id = s.id;
     RETURN 'released';
   END $$;


CREATE FUNCTION belay.remove_slice(the_session bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
   DECLARE
     hashes text[];
   BEGIN
     PERFORM FROM belay.deletions WHERE session = the_session FOR UPDATE;
     DELETE FROM belay.events WHERE session = the_session
       AND seq < (SELECT min(seq) FROM belay.events WHERE session = the_session) + 1000;
     IF EXISTS (SELECT FROM belay.events WHERE session = the_session) THEN RETURN true; END IF;
     hashes := ARRAY(SELECT hash FROM belay.blob_users WHERE session = the_session LIMIT 4);
     IF cardinality(hashes) > 0 THEN
       -- No other session may begin to use a blob between the look at its users and its removal.
       PERFORM pg_advisory_xact_lock(1112293721, 1);
       DELETE FROM belay.blob_users WHERE session = the_session AND hash = ANY (hashes);
       DELETE FROM belay.blobs AS blob
         WHERE hash = ANY (hashes) AND NOT EXISTS (SELECT FROM belay.blob_users WHERE hash = blob.hash);
       IF EXISTS (SELECT FROM belay.blob_users WHERE session = the_session) THEN RETURN true; END IF;
     END IF;
     DELETE FROM belay.deletions WHERE session = the_session;
     RETURN false;
   END $$;


CREATE FUNCTION belay.stems(scope text, words text[]) RETURNS text[]
    LANGUAGE sql STABLE
    RETURN ARRAY(SELECT DISTINCT ("left"(encode(sha256(convert_to(stems.scope, 'UTF8'::name)), 'base64'::text), 6) || "left"(COALESCE((ts_lexize('english_stem'::regdictionary, word.word))[1], word.word), 100)) FROM unnest(stems.words) word(word) WHERE (word.word <> ''::text));


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE belay.blob_users (
    session bigint NOT NULL,
    hash text NOT NULL COLLATE pg_catalog."C"
);


CREATE TABLE belay.blobs (
    hash text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
);


CREATE SEQUENCE belay.closings
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


CREATE TABLE belay.deletions (
    session bigint NOT NULL
);


CREATE TABLE belay.events (
    session bigint NOT NULL,
    seq bigint NOT NULL,
    body text NOT NULL
);


CREATE TABLE belay.interrupts (
    n bigint NOT NULL,
    id text NOT NULL,
    session text NOT NULL,
    scope text,
    open boolean NOT NULL,
    "json" text NOT NULL,
    closed_n bigint DEFAULT 0 NOT NULL
);


ALTER TABLE belay.interrupts ALTER COLUMN n ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME belay.interrupts_n_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE belay.memories (
    n bigint NOT NULL,
    scope text NOT NULL,
    id text NOT NULL,
    key text,
    source text,
    importance double precision NOT NULL,
    created_at bigint NOT NULL,
    used_at bigint NOT NULL,
    uses bigint NOT NULL,
    text text NOT NULL,
    words text[] NOT NULL
);


ALTER TABLE belay.memories ALTER COLUMN n ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME belay.memories_n_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE belay.memory_origins (
    n bigint NOT NULL,
    user_id text NOT NULL
);


CREATE TABLE belay.memory_vectors (
    n bigint NOT NULL,
    embedder text NOT NULL,
    vector real[] NOT NULL
);


CREATE TABLE belay.run_blocks (
    id bigint NOT NULL,
    block bigint,
    begun_at bigint NOT NULL,
    earliest bigint,
    latest bigint,
    left_out text
);


ALTER TABLE belay.run_blocks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belay.run_blocks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE belay.run_grams (
    build bigint NOT NULL,
    bucket integer NOT NULL,
    postings text NOT NULL
);
ALTER TABLE ONLY belay.run_grams ALTER COLUMN postings SET STORAGE EXTERNAL;


CREATE TABLE belay.runs (
    n bigint NOT NULL,
    id text NOT NULL,
    session text NOT NULL,
    scope text,
    status text NOT NULL,
    "json" text NOT NULL,
    user_id text,
    created_at bigint,
    text_status text,
    text text
);


ALTER TABLE belay.runs ALTER COLUMN n ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME belay.runs_n_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE belay.sessions (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    scope text,
    seq bigint DEFAULT 0 NOT NULL,
    due_at bigint,
    updated_at bigint DEFAULT 0 NOT NULL,
    epoch bigint DEFAULT 0 NOT NULL,
    lease_until bigint DEFAULT 0 NOT NULL,
    lease_ms bigint DEFAULT 3000 NOT NULL,
    user_id text
)
WITH (fillfactor='70');


ALTER TABLE belay.sessions ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME belay.sessions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE belay.snapshots (
    session bigint NOT NULL,
    seq bigint NOT NULL,
    body text NOT NULL
);


CREATE TABLE belay.version (
    version integer NOT NULL
);


INSERT INTO belay.blob_users VALUES (1, 'bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M');
INSERT INTO belay.blob_users VALUES (2, 'bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M');
INSERT INTO belay.blob_users VALUES (2, 'v4aOgaDuDQ1xRHcHKJLMD_YvJ8cHghMcvuhSctY9owQ');
INSERT INTO belay.blob_users VALUES (2, 'eP_MKPjsPU4gvqiSayms0kM3LUs7ZyCrkJ0XbDaWDk0');
INSERT INTO belay.blob_users VALUES (3, 'bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M');
INSERT INTO belay.blob_users VALUES (4, 'bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M');
INSERT INTO belay.blob_users VALUES (5, 'bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M');
INSERT INTO belay.blob_users VALUES (6, 'nH4O1hVBeWYmp7wqTr5qGRx9mikKZKE1kR--OPnBatk');
INSERT INTO belay.blob_users VALUES (6, 'bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M');
INSERT INTO belay.blob_users VALUES (7, 'tBaeqUSGVermbmxdCt0tEF56I76lHbP1xAZcl0MUSzQ');
INSERT INTO belay.blob_users VALUES (7, 'bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M');
INSERT INTO belay.blob_users VALUES (8, 'bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M');
INSERT INTO belay.blob_users VALUES (9, 'bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M');


INSERT INTO belay.blobs VALUES ('bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M', '{"belay":"0.1.0","agent":"shop","instructions":"","models":[{"provider":"scripted","id":"model"}],"settings":{},"context":{"policy":"tiered"},"tools":[{"name":"refund","description":"Refund an order.","inputSchema":{"type":"object","properties":{"cents":{"type":"integer","minimum":-9007199254740991,"maximum":9007199254740991}},"required":["cents"]},"effect":"write"},{"name":"look","description":"Look at an order.","inputSchema":{"type":"object","properties":{"lines":{"type":"integer","minimum":-9007199254740991,"maximum":9007199254740991}},"required":["lines"]},"effect":"read"},{"name":"ask_person","description":"Ask a person one question and wait for the reply, which can take hours. Use it for a fact or a choice that only a person can give. Do not use it for what another tool can find out, or to get a call approved.","inputSchema":{"type":"object","properties":{"question":{"type":"string","minLength":1,"description":"The whole question. The person may not see the conversation."},"schema":{"description":"A JSON Schema for the reply, such as {\"enum\":[\"yes\",\"no\"]} or {\"type\":\"integer\"}. Leave it out for free text.","type":"object","propertyNames":{"type":"string"},"additionalProperties":{}}},"required":["question"]},"effect":"read"}]}');
INSERT INTO belay.blobs VALUES ('v4aOgaDuDQ1xRHcHKJLMD_YvJ8cHghMcvuhSctY9owQ', '"订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n"');
INSERT INTO belay.blobs VALUES ('eP_MKPjsPU4gvqiSayms0kM3LUs7ZyCrkJ0XbDaWDk0', '{"belay":"0.1.0","agent":"shop","instructions":"","models":[{"provider":"scripted","id":"model"}],"settings":{},"context":{"policy":"tiered"},"tools":[{"name":"refund","description":"Refund an order.","inputSchema":{"type":"object","properties":{"cents":{"type":"integer","minimum":-9007199254740991,"maximum":9007199254740991}},"required":["cents"]},"effect":"write"},{"name":"look","description":"Look at an order.","inputSchema":{"type":"object","properties":{"lines":{"type":"integer","minimum":-9007199254740991,"maximum":9007199254740991}},"required":["lines"]},"effect":"read"},{"name":"ask_person","description":"Ask a person one question and wait for the reply, which can take hours. Use it for a fact or a choice that only a person can give. Do not use it for what another tool can find out, or to get a call approved.","inputSchema":{"type":"object","properties":{"question":{"type":"string","minLength":1,"description":"The whole question. The person may not see the conversation."},"schema":{"description":"A JSON Schema for the reply, such as {\"enum\":[\"yes\",\"no\"]} or {\"type\":\"integer\"}. Leave it out for free text.","type":"object","propertyNames":{"type":"string"},"additionalProperties":{}}},"required":["question"]},"effect":"read"},{"name":"read_artifact","description":"Read on in a result that was too long to show, or search it. Give the id that the result named. With search, you get each match and its offset; without, one page from offset.","inputSchema":{"type":"object","properties":{"id":{"type":"string"},"search":{"description":"Plain text, in any letter case.","type":"string","maxLength":500},"offset":{"description":"In characters. Default: 0.","type":"integer","minimum":0,"maximum":9007199254740991},"length":{"description":"Default: 4000.","type":"integer","minimum":1,"maximum":16000}},"required":["id"]},"effect":"read"}]}');
INSERT INTO belay.blobs VALUES ('nH4O1hVBeWYmp7wqTr5qGRx9mikKZKE1kR--OPnBatk', '{"belay":"0.1.0","agent":"boss","instructions":"","models":[{"provider":"scripted","id":"model"}],"settings":{},"context":{"policy":"tiered"},"tools":[{"name":"shop","description":"Give a task to the agent \"shop\", and get its answer.","inputSchema":{"type":"object","properties":{"task":{"type":"string","minLength":1,"description":"All that it needs. It sees nothing of this conversation."}},"required":["task"]},"effect":"read","version":"shop"}]}');
INSERT INTO belay.blobs VALUES ('tBaeqUSGVermbmxdCt0tEF56I76lHbP1xAZcl0MUSzQ', '{"belay":"0.1.0","agent":"batch","instructions":"","models":[],"settings":{},"context":null,"tools":[]}');


INSERT INTO belay.events VALUES (1, 1, '{"v":1,"at":1798757787280,"type":"run.queued","run":"done","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"refund {\"cents\":5}"}]}],"inputHash":"ByuuP7Z5beq76ooEDVAG6n","traceId":"a5f854e6029f4f789cf5fd3190d8b423","scope":"acme","user":{"id":"ann"},"data":{"plan":"gold"}}');
INSERT INTO belay.events VALUES (1, 2, '{"v":1,"at":1798757787295,"type":"run.started","run":"done","terms":{"manifest":"bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M","models":[{"name":"scripted/model"}],"promptTokens":330,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (1, 3, '{"v":1,"at":1798757787295,"type":"model.started","run":"done","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (1, 4, '{"v":1,"at":1798757787306,"type":"model.replied","run":"done","step":1,"content":[{"type":"call","name":"refund","arguments":"{\"cents\":5}","id":"i5nua4vsw"}],"finish":"stop","usage":{"durationMs":3,"costUsd":null}}');
INSERT INTO belay.events VALUES (1, 5, '{"v":1,"at":1798757787310,"type":"tool.prepared","run":"done","call":"i5nua4vsw","tool":"refund","prepared":{"input":{"cents":5},"effect":"write","timeoutMs":60000,"identity":["w2xY55i0OPuXSpF-4a9b6Y"],"fingerprint":"12dZ0rDTwYrr3UHoJsSown"}}');
INSERT INTO belay.events VALUES (1, 6, '{"v":1,"at":1798757787310,"type":"tool.started","run":"done","call":"i5nua4vsw","tool":"refund","attempt":1}');
INSERT INTO belay.events VALUES (1, 7, '{"v":1,"at":1798757787312,"type":"tool.finished","run":"done","call":"i5nua4vsw","tool":"refund","result":{"content":[{"type":"text","text":"refunded 5"}],"isError":false},"durationMs":0}');
INSERT INTO belay.events VALUES (1, 8, '{"v":1,"at":1798757787312,"type":"model.started","run":"done","step":2,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (1, 9, '{"v":1,"at":1798757787317,"type":"model.replied","run":"done","step":2,"content":[{"type":"text","text":"Result: refunded 5"}],"finish":"stop","usage":{"durationMs":3,"costUsd":null}}');
INSERT INTO belay.events VALUES (1, 10, '{"v":1,"at":1798757787317,"type":"run.finished","run":"done","ending":{"status":"done","output":"Result: refunded 5"},"usage":{"modelCalls":2,"toolCalls":1,"inputTokens":0,"outputTokens":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (2, 1, '{"v":1,"at":1798757787321,"type":"run.queued","run":"long","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"look {\"lines\":4000}"}]}],"inputHash":"jDMCzYoAbiNCXQDPqo1hNb","traceId":"82ba45be84164bc8bdff379812f08033"}');
INSERT INTO belay.events VALUES (2, 2, '{"v":1,"at":1798757787324,"type":"run.started","run":"long","terms":{"manifest":"bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M","models":[{"name":"scripted/model"}],"promptTokens":330,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (2, 3, '{"v":1,"at":1798757787324,"type":"model.started","run":"long","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (2, 4, '{"v":1,"at":1798757787326,"type":"model.replied","run":"long","step":1,"content":[{"type":"call","name":"look","arguments":"{\"lines\":4000}","id":"vh7226tb6"}],"finish":"stop","usage":{"durationMs":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (2, 5, '{"v":1,"at":1798757787327,"type":"tool.prepared","run":"long","call":"vh7226tb6","tool":"look","prepared":{"input":{"lines":4000},"effect":"read","timeoutMs":60000,"identity":["IdpEUXP_IjAQ_JPojWNRDJ"],"fingerprint":"MV2x-La3KdWmjE5bXbGsSK"}}');
INSERT INTO belay.events VALUES (2, 6, '{"v":1,"at":1798757787327,"type":"tool.started","run":"long","call":"vh7226tb6","tool":"look","attempt":1}');
INSERT INTO belay.events VALUES (2, 7, '{"v":1,"at":1798757787329,"type":"tool.finished","run":"long","call":"vh7226tb6","tool":"look","result":{"content":[{"type":"text","text":"订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单 🧗\n订单\n[Only the first 2000 of 24000 characters are shown. Use read_artifact with id \"a_978b7eaa1cf9\" to read on or to search.]"}],"isError":false,"artifact":"a_978b7eaa1cf9"},"durationMs":0}');
INSERT INTO belay.events VALUES (2, 8, '{"v":1,"at":1798757787329,"type":"run.revised","run":"long","terms":{"manifest":"eP_MKPjsPU4gvqiSayms0kM3LUs7ZyCrkJ0XbDaWDk0","models":[{"name":"scripted/model"}],"promptTokens":505,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (2, 9, '{"v":1,"at":1798757787329,"type":"model.started","run":"long","step":2,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (2, 10, '{"v":1,"at":1798757787340,"type":"model.replied","run":"long","step":2,"content":[{"type":"text","text":"Result: 订单 🧗\n订单 🧗"}],"finish":"stop","usage":{"durationMs":1,"costUsd":null}}');
INSERT INTO belay.events VALUES (2, 11, '{"v":1,"at":1798757787340,"type":"run.finished","run":"long","ending":{"status":"done","output":"Result: 订单 🧗\n订单 🧗"},"usage":{"modelCalls":2,"toolCalls":1,"inputTokens":0,"outputTokens":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (3, 1, '{"v":1,"at":1798757787354,"type":"run.queued","run":"failed","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"look {\"lines\":1}"}]}],"inputHash":"JEwoU2m7JGd_A--lFVFtNX","traceId":"f6c4702cf980483ab837c405d24588d0","limits":{"steps":1}}');
INSERT INTO belay.events VALUES (3, 2, '{"v":1,"at":1798757787356,"type":"run.started","run":"failed","terms":{"manifest":"bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M","models":[{"name":"scripted/model"}],"promptTokens":330,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (3, 3, '{"v":1,"at":1798757787356,"type":"model.started","run":"failed","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (3, 4, '{"v":1,"at":1798757787358,"type":"model.replied","run":"failed","step":1,"content":[{"type":"call","name":"look","arguments":"{\"lines\":1}","id":"zkj6r92ga"}],"finish":"stop","usage":{"durationMs":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (3, 5, '{"v":1,"at":1798757787359,"type":"tool.prepared","run":"failed","call":"zkj6r92ga","tool":"look","prepared":{"input":{"lines":1},"effect":"read","timeoutMs":60000,"identity":["EQxBC0deY7RauYvidieZda"],"fingerprint":"MV2x-La3KdWmjE5bXbGsSK"}}');
INSERT INTO belay.events VALUES (3, 6, '{"v":1,"at":1798757787359,"type":"tool.started","run":"failed","call":"zkj6r92ga","tool":"look","attempt":1}');
INSERT INTO belay.events VALUES (3, 7, '{"v":1,"at":1798757787361,"type":"tool.finished","run":"failed","call":"zkj6r92ga","tool":"look","result":{"content":[{"type":"text","text":"订单 🧗\n"}],"isError":false},"durationMs":0}');
INSERT INTO belay.events VALUES (3, 8, '{"v":1,"at":1798757787361,"type":"run.stopping","run":"failed","ending":{"status":"failed","error":{"code":"budget_exceeded","message":"The run reached its limit (steps=1). Resume it with a higher one."}}}');
INSERT INTO belay.events VALUES (3, 9, '{"v":1,"at":1798757787361,"type":"run.finished","run":"failed","ending":{"status":"failed","error":{"code":"budget_exceeded","message":"The run reached its limit (steps=1). Resume it with a higher one."}},"usage":{"modelCalls":1,"toolCalls":1,"inputTokens":0,"outputTokens":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (4, 1, '{"v":1,"at":1798757787364,"type":"run.queued","run":"approval","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"refund {\"cents\":500}"}]}],"inputHash":"JRB1wcriHw_AEExCiG8avQ","traceId":"2165c67bbaf04ddd928afeaabf635448"}');
INSERT INTO belay.events VALUES (9, 6, '{"v":1,"at":1798757787465,"type":"tool.started","run":"read","call":"ijvh77i7g","tool":"look","attempt":1}');
INSERT INTO belay.events VALUES (4, 2, '{"v":1,"at":1798757787367,"type":"run.started","run":"approval","terms":{"manifest":"bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M","models":[{"name":"scripted/model"}],"promptTokens":330,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (4, 3, '{"v":1,"at":1798757787367,"type":"model.started","run":"approval","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (4, 4, '{"v":1,"at":1798757787369,"type":"model.replied","run":"approval","step":1,"content":[{"type":"call","name":"refund","arguments":"{\"cents\":500}","id":"g3wugybae"}],"finish":"stop","usage":{"durationMs":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (4, 5, '{"v":1,"at":1798757787370,"type":"tool.prepared","run":"approval","call":"g3wugybae","tool":"refund","prepared":{"input":{"cents":500},"effect":"write","timeoutMs":60000,"identity":["P7Lz1ScmUnfGDEF2DrsiK3"],"fingerprint":"12dZ0rDTwYrr3UHoJsSown","approval":{}}}');
INSERT INTO belay.events VALUES (4, 6, '{"v":1,"at":1798757787370,"type":"interrupt.opened","run":"approval","call":"g3wugybae","interrupt":{"id":"i_aq9zmfnq6pt564","kind":"approval","message":"The call to refund needs approval.","session":"approval","runId":"approval","rootRunId":"approval","tool":"refund","input":{"cents":500}}}');
INSERT INTO belay.events VALUES (4, 7, '{"v":1,"at":1798757787370,"type":"run.paused","run":"approval"}');
INSERT INTO belay.events VALUES (5, 1, '{"v":1,"at":1798757787374,"type":"run.queued","run":"question","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"ask_person {\"question\":\"Which order?\"}"}]}],"inputHash":"W-CAvbrtFwxpkB7CddcAxp","traceId":"8303b100880f43a8839f157a3ecd0525"}');
INSERT INTO belay.events VALUES (6, 2, '{"v":1,"at":1798757787383,"type":"run.started","run":"child","terms":{"manifest":"nH4O1hVBeWYmp7wqTr5qGRx9mikKZKE1kR--OPnBatk","models":[{"name":"scripted/model"}],"promptTokens":75,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (6, 3, '{"v":1,"at":1798757787383,"type":"model.started","run":"child","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (6, 4, '{"v":1,"at":1798757787385,"type":"model.replied","run":"child","step":1,"content":[{"type":"call","name":"shop","arguments":"{\"task\":\"refund {\\\"cents\\\":600}\"}","id":"crdakfc5z"}],"finish":"stop","usage":{"durationMs":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (6, 5, '{"v":1,"at":1798757787386,"type":"tool.prepared","run":"child","call":"crdakfc5z","tool":"shop","prepared":{"input":{"task":"refund {\"cents\":600}"},"effect":"read","timeoutMs":60000,"identity":["F-7EM8pB3rX9iteIkU3TwU"],"fingerprint":"s-enswAQN2oHBUCmBMiqFA","action":{"type":"delegate","agent":"shop"}}}');
INSERT INTO belay.events VALUES (6, 6, '{"v":1,"at":1798757787387,"type":"tool.started","run":"child","call":"crdakfc5z","tool":"shop","attempt":1}');
INSERT INTO belay.events VALUES (6, 7, '{"v":1,"at":1798757787387,"type":"child.queued","run":"r_cczf5vrs78tac3","parent":"child","call":"crdakfc5z","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"refund {\"cents\":600}"}]}]}');
INSERT INTO belay.events VALUES (6, 8, '{"v":1,"at":1798757787387,"type":"run.started","run":"r_cczf5vrs78tac3","terms":{"manifest":"bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M","models":[{"name":"scripted/model"}],"promptTokens":330,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (6, 9, '{"v":1,"at":1798757787387,"type":"model.started","run":"r_cczf5vrs78tac3","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (6, 10, '{"v":1,"at":1798757787389,"type":"model.replied","run":"r_cczf5vrs78tac3","step":1,"content":[{"type":"call","name":"refund","arguments":"{\"cents\":600}","id":"vefhaziak"}],"finish":"stop","usage":{"durationMs":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (6, 11, '{"v":1,"at":1798757787390,"type":"tool.prepared","run":"r_cczf5vrs78tac3","call":"vefhaziak","tool":"refund","prepared":{"input":{"cents":600},"effect":"write","timeoutMs":60000,"identity":["DWKL6cp70tiyoq9onV97ZE"],"fingerprint":"12dZ0rDTwYrr3UHoJsSown","approval":{}}}');
INSERT INTO belay.events VALUES (6, 12, '{"v":1,"at":1798757787390,"type":"interrupt.opened","run":"r_cczf5vrs78tac3","call":"vefhaziak","interrupt":{"id":"i_cn3fd9cdhbhm2n","kind":"approval","message":"The call to refund needs approval.","session":"child","runId":"r_cczf5vrs78tac3","rootRunId":"child","tool":"refund","input":{"cents":600}}}');
INSERT INTO belay.events VALUES (6, 13, '{"v":1,"at":1798757787390,"type":"run.paused","run":"r_cczf5vrs78tac3"}');
INSERT INTO belay.events VALUES (6, 14, '{"v":1,"at":1798757787390,"type":"run.paused","run":"child"}');
INSERT INTO belay.events VALUES (7, 1, '{"v":1,"at":1798757787392,"type":"run.queued","run":"flow","agent":"batch","input":[{"role":"user","content":[{"type":"text","text":"refund {\"cents\":700}"}]}],"inputHash":"SYnTGvG1E14JYsP4aPquDV","traceId":"4ae1c20650ff448588ba896e051c4e0d"}');
INSERT INTO belay.events VALUES (5, 2, '{"v":1,"at":1798757787376,"type":"run.started","run":"question","terms":{"manifest":"bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M","models":[{"name":"scripted/model"}],"promptTokens":330,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (5, 3, '{"v":1,"at":1798757787376,"type":"model.started","run":"question","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (5, 4, '{"v":1,"at":1798757787377,"type":"model.replied","run":"question","step":1,"content":[{"type":"call","name":"ask_person","arguments":"{\"question\":\"Which order?\"}","id":"dz7fyvazv"}],"finish":"stop","usage":{"durationMs":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (5, 5, '{"v":1,"at":1798757787379,"type":"tool.prepared","run":"question","call":"dz7fyvazv","tool":"ask_person","prepared":{"input":{"question":"Which order?"},"effect":"read","timeoutMs":60000,"identity":["CX-Ul6VDe2bMhQzgzTZ62J"],"fingerprint":"bKcVacN6eY-YLZtjwHRx73","question":{"message":"Which order?"}}}');
INSERT INTO belay.events VALUES (5, 6, '{"v":1,"at":1798757787379,"type":"interrupt.opened","run":"question","call":"dz7fyvazv","interrupt":{"id":"i_qtmjmis34y3x55","kind":"question","message":"Which order?","session":"question","runId":"question","rootRunId":"question","tool":"ask_person","input":{"question":"Which order?"}}}');
INSERT INTO belay.events VALUES (5, 7, '{"v":1,"at":1798757787379,"type":"run.paused","run":"question"}');
INSERT INTO belay.events VALUES (6, 1, '{"v":1,"at":1798757787382,"type":"run.queued","run":"child","agent":"boss","input":[{"role":"user","content":[{"type":"text","text":"shop {\"task\":\"refund {\\\"cents\\\":600}\"}"}]}],"inputHash":"HnUMREUlci10u8hT6g6w9C","traceId":"e0f811a091014b29b91b1894c26da406"}');
INSERT INTO belay.events VALUES (7, 2, '{"v":1,"at":1798757787395,"type":"run.started","run":"flow","terms":{"manifest":"tBaeqUSGVermbmxdCt0tEF56I76lHbP1xAZcl0MUSzQ","models":[],"isFlow":true,"promptTokens":0,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (7, 3, '{"v":1,"at":1798757787398,"type":"step.reached","run":"flow","call":"k2s8jzj3q","tool":"first","prepared":{"effect":"write","timeoutMs":60000,"input":{},"fingerprint":"bkkpoU9bQH7ZkC_IKNAEjT","identity":["Z83tZkFpcmI_C8XDTfz83R"]}}');
INSERT INTO belay.events VALUES (7, 4, '{"v":1,"at":1798757787398,"type":"tool.started","run":"flow","call":"k2s8jzj3q","tool":"first","attempt":1}');
INSERT INTO belay.events VALUES (7, 5, '{"v":1,"at":1798757787399,"type":"tool.finished","run":"flow","call":"k2s8jzj3q","tool":"first","result":{"content":[{"type":"text","text":"\"one\""}],"isError":false},"durationMs":0}');
INSERT INTO belay.events VALUES (7, 6, '{"v":1,"at":1798757787401,"type":"step.reached","run":"flow","call":"mk67guzkf","tool":"second","prepared":{"effect":"read","timeoutMs":60000,"input":{"task":"refund {\"cents\":700}"},"action":{"type":"delegate","agent":"shop"},"fingerprint":"o1guqGs4kpuiHiNPIboL5g","identity":["mlwsSOSQAhNGllO2j8vKwe"]}}');
INSERT INTO belay.events VALUES (7, 7, '{"v":1,"at":1798757787402,"type":"tool.started","run":"flow","call":"mk67guzkf","tool":"second","attempt":1}');
INSERT INTO belay.events VALUES (7, 8, '{"v":1,"at":1798757787402,"type":"child.queued","run":"r_hux77dsty5tbdz","parent":"flow","call":"mk67guzkf","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"refund {\"cents\":700}"}]}]}');
INSERT INTO belay.events VALUES (7, 9, '{"v":1,"at":1798757787402,"type":"run.started","run":"r_hux77dsty5tbdz","terms":{"manifest":"bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M","models":[{"name":"scripted/model"}],"promptTokens":330,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (7, 10, '{"v":1,"at":1798757787402,"type":"model.started","run":"r_hux77dsty5tbdz","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (7, 11, '{"v":1,"at":1798757787403,"type":"model.replied","run":"r_hux77dsty5tbdz","step":1,"content":[{"type":"call","name":"refund","arguments":"{\"cents\":700}","id":"v83bxkdih"}],"finish":"stop","usage":{"durationMs":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (7, 12, '{"v":1,"at":1798757787404,"type":"tool.prepared","run":"r_hux77dsty5tbdz","call":"v83bxkdih","tool":"refund","prepared":{"input":{"cents":700},"effect":"write","timeoutMs":60000,"identity":["ghEb64P-j97v7ZaamiSqUL"],"fingerprint":"12dZ0rDTwYrr3UHoJsSown","approval":{}}}');
INSERT INTO belay.events VALUES (7, 13, '{"v":1,"at":1798757787404,"type":"interrupt.opened","run":"r_hux77dsty5tbdz","call":"v83bxkdih","interrupt":{"id":"i_yb6h6x2zjkyqz5","kind":"approval","message":"The call to refund needs approval.","session":"flow","runId":"r_hux77dsty5tbdz","rootRunId":"flow","tool":"refund","input":{"cents":700}}}');
INSERT INTO belay.events VALUES (7, 14, '{"v":1,"at":1798757787404,"type":"run.paused","run":"r_hux77dsty5tbdz"}');
INSERT INTO belay.events VALUES (7, 15, '{"v":1,"at":1798757787404,"type":"run.paused","run":"flow"}');
INSERT INTO belay.events VALUES (8, 1, '{"v":1,"at":1798757787453,"type":"run.queued","run":"write","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"refund {\"cents\":13}"}]}],"inputHash":"BLHZ-s3MSccTL-BSJndN4F","traceId":"e87beb163e284c54847aa781f557480e"}');
INSERT INTO belay.events VALUES (8, 2, '{"v":1,"at":1798757787456,"type":"run.started","run":"write","terms":{"manifest":"bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M","models":[{"name":"scripted/model"}],"promptTokens":330,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (8, 3, '{"v":1,"at":1798757787456,"type":"model.started","run":"write","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (8, 4, '{"v":1,"at":1798757787457,"type":"model.replied","run":"write","step":1,"content":[{"type":"call","name":"refund","arguments":"{\"cents\":13}","id":"fhbcaacua"}],"finish":"stop","usage":{"durationMs":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (8, 5, '{"v":1,"at":1798757787458,"type":"tool.prepared","run":"write","call":"fhbcaacua","tool":"refund","prepared":{"input":{"cents":13},"effect":"write","timeoutMs":60000,"identity":["bQtiwiIk6qSniCPdOQnTR0"],"fingerprint":"12dZ0rDTwYrr3UHoJsSown"}}');
INSERT INTO belay.events VALUES (8, 6, '{"v":1,"at":1798757787458,"type":"tool.started","run":"write","call":"fhbcaacua","tool":"refund","attempt":1}');
INSERT INTO belay.events VALUES (9, 1, '{"v":1,"at":1798757787460,"type":"run.queued","run":"read","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"look {\"lines\":13}"}]}],"inputHash":"JTzaUJwgGmaB08y2vTTERb","traceId":"5f3be2d80d604a2c881b8d3aadc5a1fa"}');
INSERT INTO belay.events VALUES (9, 2, '{"v":1,"at":1798757787462,"type":"run.started","run":"read","terms":{"manifest":"bAh5Tp0anKEOCOoiJHVWUH2-tHR9tZQPWgqCe9GVu4M","models":[{"name":"scripted/model"}],"promptTokens":330,"limits":{},"retry":{"attempts":4,"baseMs":500,"maxMs":30000}}}');
INSERT INTO belay.events VALUES (9, 3, '{"v":1,"at":1798757787462,"type":"model.started","run":"read","step":1,"attempt":1,"model":"scripted/model"}');
INSERT INTO belay.events VALUES (9, 4, '{"v":1,"at":1798757787465,"type":"model.replied","run":"read","step":1,"content":[{"type":"call","name":"look","arguments":"{\"lines\":13}","id":"ijvh77i7g"}],"finish":"stop","usage":{"durationMs":0,"costUsd":null}}');
INSERT INTO belay.events VALUES (9, 5, '{"v":1,"at":1798757787465,"type":"tool.prepared","run":"read","call":"ijvh77i7g","tool":"look","prepared":{"input":{"lines":13},"effect":"read","timeoutMs":60000,"identity":["jqbPKLavdyBYLwH-4_Eu0b"],"fingerprint":"MV2x-La3KdWmjE5bXbGsSK"}}');
INSERT INTO belay.events VALUES (9, 7, '{"v":1,"at":1798757787467,"type":"run.queued","run":"queued","agent":"shop","input":[{"role":"user","content":[{"type":"text","text":"Hello"}]}],"inputHash":"cFnKqaT01KPDBx1f7DPeSu","traceId":"08c0627f175e457793e16e1df33aeb08"}');


INSERT INTO belay.interrupts VALUES (1, 'i_aq9zmfnq6pt564', 'approval', NULL, true, '{"interrupt":{"id":"i_aq9zmfnq6pt564","kind":"approval","message":"The call to refund needs approval.","session":"approval","runId":"approval","rootRunId":"approval","tool":"refund","input":{"cents":500}}}', 0);
INSERT INTO belay.interrupts VALUES (2, 'i_qtmjmis34y3x55', 'question', NULL, true, '{"interrupt":{"id":"i_qtmjmis34y3x55","kind":"question","message":"Which order?","session":"question","runId":"question","rootRunId":"question","tool":"ask_person","input":{"question":"Which order?"}}}', 0);
INSERT INTO belay.interrupts VALUES (3, 'i_cn3fd9cdhbhm2n', 'child', NULL, true, '{"interrupt":{"id":"i_cn3fd9cdhbhm2n","kind":"approval","message":"The call to refund needs approval.","session":"child","runId":"r_cczf5vrs78tac3","rootRunId":"child","tool":"refund","input":{"cents":600}}}', 0);
INSERT INTO belay.interrupts VALUES (4, 'i_yb6h6x2zjkyqz5', 'flow', NULL, true, '{"interrupt":{"id":"i_yb6h6x2zjkyqz5","kind":"approval","message":"The call to refund needs approval.","session":"flow","runId":"r_hux77dsty5tbdz","rootRunId":"flow","tool":"refund","input":{"cents":700}}}', 0);


INSERT INTO belay.memories VALUES (1, 'acme', 'm_1b47c9985ecd', 'hobby', NULL, 0.9, 1798757787436, 1798757787436, 0, 'Likes sailing.', '{giszrYhobbi,giszrYlike,giszrYsail}');
INSERT INTO belay.memories VALUES (2, 'acme', 'm_b9b4707ff6ab', NULL, NULL, 0.5, 1798757787443, 1798757787443, 0, '住在上海', '{giszrY上*,giszrY上海,giszrY住*,giszrY住在,giszrY在*,giszrY在上,giszrY海,giszrY海*}');


INSERT INTO belay.memory_vectors VALUES (1, 'toy', '{1,0}');
INSERT INTO belay.memory_vectors VALUES (2, 'toy', '{0,1}');


INSERT INTO belay.runs VALUES (1, 'done', 'done', 'acme', 'done', '{"info":{"runId":"done","session":"done","status":"done","output":"Result: refunded 5","usage":{"modelCalls":2,"toolCalls":1,"inputTokens":0,"outputTokens":0,"costUsd":null},"interrupts":[],"actions":[{"callId":"i5nua4vsw","tool":"refund","input":{"cents":5},"status":"done"}],"agent":"shop","scope":"acme","user":"ann","traceId":"a5f854e6029f4f789cf5fd3190d8b423","title":"refund {\"cents\":5}","createdAt":"2026-12-31T22:56:27.280Z","updatedAt":"2026-12-31T22:56:27.317Z"},"inputHash":"ByuuP7Z5beq76ooEDVAG6n","firstSeq":1,"seq":10,"agents":["shop"],"owner":"ann"}', 'ann', 1798757787280, 'done', 'refund {"cents":5} result: refunded 5');
INSERT INTO belay.runs VALUES (4, 'long', 'long', NULL, 'done', '{"info":{"runId":"long","session":"long","status":"done","output":"Result: 订单 🧗\n订单 🧗","usage":{"modelCalls":2,"toolCalls":1,"inputTokens":0,"outputTokens":0,"costUsd":null},"interrupts":[],"actions":[],"agent":"shop","traceId":"82ba45be84164bc8bdff379812f08033","title":"look {\"lines\":4000}","createdAt":"2026-12-31T22:56:27.321Z","updatedAt":"2026-12-31T22:56:27.340Z"},"inputHash":"jDMCzYoAbiNCXQDPqo1hNb","firstSeq":1,"seq":11,"agents":["shop"]}', NULL, 1798757787321, 'done', 'look {"lines":4000} result: 订单 🧗 订单 🧗');
INSERT INTO belay.runs VALUES (7, 'failed', 'failed', NULL, 'failed', '{"info":{"runId":"failed","session":"failed","status":"failed","error":{"code":"budget_exceeded","message":"The run reached its limit (steps=1). Resume it with a higher one."},"usage":{"modelCalls":1,"toolCalls":1,"inputTokens":0,"outputTokens":0,"costUsd":null},"interrupts":[],"actions":[],"agent":"shop","traceId":"f6c4702cf980483ab837c405d24588d0","title":"look {\"lines\":1}","createdAt":"2026-12-31T22:56:27.354Z","updatedAt":"2026-12-31T22:56:27.361Z"},"inputHash":"JEwoU2m7JGd_A--lFVFtNX","firstSeq":1,"seq":9,"agents":["shop"]}', NULL, 1798757787354, 'failed', 'look {"lines":1}');
INSERT INTO belay.runs VALUES (10, 'approval', 'approval', NULL, 'paused', '{"info":{"runId":"approval","session":"approval","status":"paused","usage":{"modelCalls":1,"toolCalls":0,"inputTokens":0,"outputTokens":0,"costUsd":null},"interrupts":[{"id":"i_aq9zmfnq6pt564","kind":"approval","message":"The call to refund needs approval.","session":"approval","runId":"approval","rootRunId":"approval","tool":"refund","input":{"cents":500}}],"actions":[{"callId":"g3wugybae","tool":"refund","input":{"cents":500},"status":"pending"}],"agent":"shop","traceId":"2165c67bbaf04ddd928afeaabf635448","title":"refund {\"cents\":500}","createdAt":"2026-12-31T22:56:27.364Z","updatedAt":"2026-12-31T22:56:27.370Z"},"inputHash":"JRB1wcriHw_AEExCiG8avQ","firstSeq":1,"seq":7,"agents":["shop"]}', NULL, 1798757787364, 'paused', 'refund {"cents":500}');
INSERT INTO belay.runs VALUES (13, 'question', 'question', NULL, 'paused', '{"info":{"runId":"question","session":"question","status":"paused","usage":{"modelCalls":1,"toolCalls":0,"inputTokens":0,"outputTokens":0,"costUsd":null},"interrupts":[{"id":"i_qtmjmis34y3x55","kind":"question","message":"Which order?","session":"question","runId":"question","rootRunId":"question","tool":"ask_person","input":{"question":"Which order?"}}],"actions":[],"agent":"shop","traceId":"8303b100880f43a8839f157a3ecd0525","title":"ask_person {\"question\":\"Which order?\"}","createdAt":"2026-12-31T22:56:27.374Z","updatedAt":"2026-12-31T22:56:27.379Z"},"inputHash":"W-CAvbrtFwxpkB7CddcAxp","firstSeq":1,"seq":7,"agents":["shop"]}', NULL, 1798757787374, 'paused', 'ask_person {"question":"which order?"}');
INSERT INTO belay.runs VALUES (16, 'child', 'child', NULL, 'paused', '{"info":{"runId":"child","session":"child","status":"paused","usage":{"modelCalls":2,"toolCalls":1,"inputTokens":0,"outputTokens":0,"costUsd":null},"interrupts":[{"id":"i_cn3fd9cdhbhm2n","kind":"approval","message":"The call to refund needs approval.","session":"child","runId":"r_cczf5vrs78tac3","rootRunId":"child","tool":"refund","input":{"cents":600}}],"actions":[{"callId":"vefhaziak","tool":"refund","input":{"cents":600},"status":"pending"}],"agent":"boss","traceId":"e0f811a091014b29b91b1894c26da406","title":"shop {\"task\":\"refund {\\\"cents\\\":600}\"}","createdAt":"2026-12-31T22:56:27.382Z","updatedAt":"2026-12-31T22:56:27.390Z"},"inputHash":"HnUMREUlci10u8hT6g6w9C","firstSeq":1,"seq":14,"agents":["boss"]}', NULL, 1798757787382, 'paused', 'shop {"task":"refund {\"cents\":600}"}');
INSERT INTO belay.runs VALUES (19, 'flow', 'flow', NULL, 'paused', '{"info":{"runId":"flow","session":"flow","status":"paused","usage":{"modelCalls":1,"toolCalls":2,"inputTokens":0,"outputTokens":0,"costUsd":null},"interrupts":[{"id":"i_yb6h6x2zjkyqz5","kind":"approval","message":"The call to refund needs approval.","session":"flow","runId":"r_hux77dsty5tbdz","rootRunId":"flow","tool":"refund","input":{"cents":700}}],"actions":[{"callId":"k2s8jzj3q","tool":"first","input":{},"status":"done"},{"callId":"v83bxkdih","tool":"refund","input":{"cents":700},"status":"pending"}],"agent":"batch","traceId":"4ae1c20650ff448588ba896e051c4e0d","title":"refund {\"cents\":700}","createdAt":"2026-12-31T22:56:27.392Z","updatedAt":"2026-12-31T22:56:27.404Z"},"inputHash":"SYnTGvG1E14JYsP4aPquDV","firstSeq":1,"seq":15,"agents":["batch"]}', NULL, 1798757787392, 'paused', 'refund {"cents":700}');
INSERT INTO belay.runs VALUES (22, 'write', 'write', NULL, 'running', '{"info":{"runId":"write","session":"write","status":"running","usage":{"modelCalls":0,"toolCalls":0,"inputTokens":0,"outputTokens":0,"costUsd":0},"interrupts":[],"actions":[],"agent":"shop","traceId":"e87beb163e284c54847aa781f557480e","title":"refund {\"cents\":13}","createdAt":"2026-12-31T22:56:27.453Z","updatedAt":"2026-12-31T22:56:27.456Z"},"inputHash":"BLHZ-s3MSccTL-BSJndN4F","firstSeq":1,"seq":2,"agents":["shop"]}', NULL, 1798757787453, 'running', 'refund {"cents":13}');
INSERT INTO belay.runs VALUES (24, 'read', 'read', NULL, 'running', '{"info":{"runId":"read","session":"read","status":"running","usage":{"modelCalls":0,"toolCalls":0,"inputTokens":0,"outputTokens":0,"costUsd":0},"interrupts":[],"actions":[],"agent":"shop","traceId":"5f3be2d80d604a2c881b8d3aadc5a1fa","title":"look {\"lines\":13}","createdAt":"2026-12-31T22:56:27.460Z","updatedAt":"2026-12-31T22:56:27.462Z"},"inputHash":"JTzaUJwgGmaB08y2vTTERb","firstSeq":1,"seq":2,"agents":["shop"]}', NULL, 1798757787460, 'running', 'look {"lines":13}');
INSERT INTO belay.runs VALUES (26, 'queued', 'read', NULL, 'queued', '{"info":{"runId":"queued","session":"read","status":"queued","usage":{"modelCalls":0,"toolCalls":0,"inputTokens":0,"outputTokens":0,"costUsd":0},"interrupts":[],"actions":[],"agent":"shop","traceId":"08c0627f175e457793e16e1df33aeb08","title":"Hello","createdAt":"2026-12-31T22:56:27.467Z","updatedAt":"2026-12-31T22:56:27.467Z"},"inputHash":"cFnKqaT01KPDBx1f7DPeSu","firstSeq":7,"seq":7,"agents":["shop"]}', NULL, 1798757787467, 'queued', 'hello');


INSERT INTO belay.sessions VALUES (7, 'flow', NULL, 15, NULL, 1798757787405, 1798757787393001, 0, 3000, NULL);
INSERT INTO belay.sessions VALUES (1, 'done', 'acme', 10, NULL, 1798757787318, 1798757787293001, 0, 3000, 'ann');
INSERT INTO belay.sessions VALUES (2, 'long', NULL, 11, NULL, 1798757787341, 1798757787323001, 0, 3000, NULL);
INSERT INTO belay.sessions VALUES (8, 'write', NULL, 6, 1798757787453, 1798757787459, 1798757787455000, 1798757790455, 3000, NULL);
INSERT INTO belay.sessions VALUES (3, 'failed', NULL, 9, NULL, 1798757787362, 1798757787355001, 0, 3000, NULL);
INSERT INTO belay.sessions VALUES (4, 'approval', NULL, 7, NULL, 1798757787371, 1798757787366001, 0, 3000, NULL);
INSERT INTO belay.sessions VALUES (9, 'read', NULL, 7, 1798757787460, 1798757787468, 1798757787462000, 1798757790462, 3000, NULL);
INSERT INTO belay.sessions VALUES (5, 'question', NULL, 7, NULL, 1798757787379, 1798757787375001, 0, 3000, NULL);
INSERT INTO belay.sessions VALUES (6, 'child', NULL, 14, NULL, 1798757787391, 1798757787383001, 0, 3000, NULL);


INSERT INTO belay.version VALUES (4);


SELECT pg_catalog.setval('belay.closings', 1, false);


SELECT pg_catalog.setval('belay.interrupts_n_seq', 4, true);


SELECT pg_catalog.setval('belay.memories_n_seq', 2, true);


SELECT pg_catalog.setval('belay.run_blocks_id_seq', 1, false);


SELECT pg_catalog.setval('belay.runs_n_seq', 26, true);


SELECT pg_catalog.setval('belay.sessions_id_seq', 9, true);


ALTER TABLE ONLY belay.blob_users
    ADD CONSTRAINT blob_users_pkey PRIMARY KEY (session, hash);


ALTER TABLE ONLY belay.blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (hash);


ALTER TABLE ONLY belay.deletions
    ADD CONSTRAINT deletions_pkey PRIMARY KEY (session);


ALTER TABLE ONLY belay.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (session, seq);


ALTER TABLE ONLY belay.interrupts
    ADD CONSTRAINT interrupts_id_key UNIQUE (id);


ALTER TABLE ONLY belay.interrupts
    ADD CONSTRAINT interrupts_pkey PRIMARY KEY (n);


ALTER TABLE ONLY belay.memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (n);


ALTER TABLE ONLY belay.memories
    ADD CONSTRAINT memories_scope_id_key UNIQUE (scope, id);


ALTER TABLE ONLY belay.memory_origins
    ADD CONSTRAINT memory_origins_pkey PRIMARY KEY (n);


ALTER TABLE ONLY belay.memory_vectors
    ADD CONSTRAINT memory_vectors_pkey PRIMARY KEY (n);


ALTER TABLE ONLY belay.run_blocks
    ADD CONSTRAINT run_blocks_block_key UNIQUE (block);


ALTER TABLE ONLY belay.run_blocks
    ADD CONSTRAINT run_blocks_pkey PRIMARY KEY (id);


ALTER TABLE ONLY belay.run_grams
    ADD CONSTRAINT run_grams_pkey PRIMARY KEY (build, bucket);


ALTER TABLE ONLY belay.runs
    ADD CONSTRAINT runs_id_key UNIQUE (id);


ALTER TABLE ONLY belay.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (n);


ALTER TABLE ONLY belay.sessions
    ADD CONSTRAINT sessions_name_key UNIQUE (name);


ALTER TABLE ONLY belay.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);


ALTER TABLE ONLY belay.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (session);


CREATE INDEX blob_users_hash_idx ON belay.blob_users USING btree (hash);


CREATE INDEX interrupts_closed_n_n_idx ON belay.interrupts USING btree (closed_n, n) WHERE (NOT open);


CREATE INDEX interrupts_n_idx ON belay.interrupts USING btree (n) WHERE open;


CREATE INDEX interrupts_scope_closed_n_n_idx ON belay.interrupts USING btree (scope, closed_n, n) WHERE (NOT open);


CREATE INDEX interrupts_scope_n_idx ON belay.interrupts USING btree (scope, n) WHERE open;


CREATE INDEX interrupts_session_n_idx ON belay.interrupts USING btree (session, n);


CREATE INDEX memories_scope_idx ON belay.memories USING btree (scope COLLATE "C");


CREATE INDEX memories_scope_left_idx ON belay.memories USING btree (scope, "left"(key, 200)) WHERE (key IS NOT NULL);


CREATE INDEX memories_scope_left_n_idx ON belay.memories USING btree (scope, "left"(source, 200), n) WHERE (source IS NOT NULL);


CREATE INDEX memories_scope_n_idx ON belay.memories USING btree (scope, n);


CREATE INDEX memories_words_idx ON belay.memories USING gin (words) WITH (fastupdate=off);


CREATE INDEX memory_origins_user_id_idx ON belay.memory_origins USING btree (user_id);


CREATE INDEX runs_n_idx ON belay.runs USING btree (n) WHERE (text_status IS DISTINCT FROM status);


CREATE INDEX runs_scope_n_idx ON belay.runs USING btree (scope, n) WHERE (scope IS NOT NULL);


CREATE INDEX runs_session_n_idx ON belay.runs USING btree (session, n);


CREATE INDEX runs_status_n_idx ON belay.runs USING btree (status, n);


CREATE INDEX runs_user_id_scope_n_idx ON belay.runs USING btree (user_id, scope, n) WHERE (user_id IS NOT NULL);


CREATE INDEX sessions_due_at_name_idx ON belay.sessions USING btree (due_at, name) WHERE (due_at IS NOT NULL);


CREATE INDEX sessions_scope_due_at_name_idx ON belay.sessions USING btree (scope, due_at, name) WHERE ((due_at IS NOT NULL) AND (scope IS NOT NULL));


CREATE INDEX sessions_scope_id_idx ON belay.sessions USING btree (scope, id) WHERE (scope IS NOT NULL);


CREATE INDEX sessions_user_id_scope_id_idx ON belay.sessions USING btree (user_id, scope, id) WHERE (user_id IS NOT NULL);


CREATE TRIGGER begun BEFORE INSERT ON belay.run_blocks FOR EACH ROW EXECUTE FUNCTION belay.await_changes();


CREATE TRIGGER changed AFTER INSERT OR DELETE OR UPDATE ON belay.runs FOR EACH ROW EXECUTE FUNCTION belay.outdate_block();


CREATE TRIGGER closed BEFORE UPDATE OF open ON belay.interrupts FOR EACH ROW WHEN ((old.open AND (NOT new.open))) EXECUTE FUNCTION belay.number_closing();


CREATE TRIGGER stored_closed BEFORE INSERT ON belay.interrupts FOR EACH ROW WHEN (((NOT new.open) AND (current_setting('belay.copying'::text, true) IS DISTINCT FROM 'on'::text))) EXECUTE FUNCTION belay.number_closing();


ALTER TABLE ONLY belay.memory_origins
    ADD CONSTRAINT memory_origins_n_fkey FOREIGN KEY (n) REFERENCES belay.memories(n) ON DELETE CASCADE;


ALTER TABLE ONLY belay.memory_vectors
    ADD CONSTRAINT memory_vectors_n_fkey FOREIGN KEY (n) REFERENCES belay.memories(n) ON DELETE CASCADE;


ALTER TABLE ONLY belay.run_grams
    ADD CONSTRAINT run_grams_build_fkey FOREIGN KEY (build) REFERENCES belay.run_blocks(id) ON DELETE CASCADE;


ALTER TABLE ONLY belay.snapshots
    ADD CONSTRAINT snapshots_session_fkey FOREIGN KEY (session) REFERENCES belay.sessions(id) ON DELETE CASCADE;


