--
-- PostgreSQL database dump
--

\restrict MHofyhdzZu0NvwVWOFH3zxRhS1wUBTbTgIzgv6fQhLbUzTowQhzw3ZsC45ECZaX

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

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

--
-- Name: add_to_league(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.add_to_league() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    NEW.league := COALESCE((SELECT room FROM races WHERE id = NEW.race AND outcome = 0), '');
    IF NEW.league = '' THEN RETURN NEW; END IF;
    NEW.runners := GREATEST(NEW.place, (SELECT COUNT(*) FROM current_games WHERE kind = 'race'
        AND event = NEW.race AND event <> 0 AND standing <> 2 AND standing = 0 AND score > 0));
    NEW.points := 10 + (90 * (NEW.runners - NEW.place) + (NEW.runners - 1) / 2)
        / GREATEST(NEW.runners - 1, 1);
    RETURN NEW;
END $$;


--
-- Name: note_daily(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.note_daily() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    PERFORM pg_advisory_xact_lock_shared(2048, (COALESCE(NEW.event, OLD.event) % 64)::int);
    DELETE FROM daily_totals WHERE day = COALESCE(NEW.event, OLD.event);
    RETURN NULL;
END $$;


--
-- Name: note_game(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.note_game() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO player_totals AS old_totals VALUES (NEW.player, 0, '', 1)
        ON CONFLICT (player) DO UPDATE SET behind = old_totals.behind + 1 WHERE old_totals.behind < 64;
    UPDATE player_totals SET until = 0, behind = 64 WHERE player = NEW.player AND until >= NEW.started_at;
    RETURN NULL;
END $$;


--
-- Name: note_result(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.note_result() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    IF to_timestamp(NEW.started_at / 1000) < now() - interval '35 minutes' THEN
        PERFORM FROM player_totals WHERE player = NEW.player FOR NO KEY UPDATE;
    END IF;
    UPDATE player_totals SET until = 0, behind = 64 WHERE player = NEW.player AND until >= NEW.started_at;
    RETURN NULL;
END $$;


--
-- Name: refuse_older_server(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.refuse_older_server() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    IF EXISTS (SELECT 1 FROM schedules)
        OR EXISTS (SELECT 1 FROM races WHERE format <> 'classic' OR round <> '') THEN
        RAISE 'this site has races that need ssh2048 0.3.0, so upgrade this server';
    END IF;
    RETURN NEW;
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: accuracies; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.accuracies (
    game bigint NOT NULL,
    player bigint NOT NULL,
    percent bigint NOT NULL
);


--
-- Name: admin_log; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.admin_log (
    id bigint NOT NULL,
    made_at bigint NOT NULL,
    admin text NOT NULL,
    admin_key text NOT NULL,
    command text NOT NULL,
    target text NOT NULL,
    detail text NOT NULL,
    player bigint NOT NULL,
    reason text NOT NULL
);


--
-- Name: bans; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.bans (
    target text NOT NULL,
    ends_at bigint NOT NULL,
    reason text DEFAULT ''::text NOT NULL
);


--
-- Name: best_places; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.best_places (
    player bigint NOT NULL,
    mode text NOT NULL,
    place bigint NOT NULL
);


--
-- Name: blocks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.blocks (
    player bigint NOT NULL,
    blocked bigint NOT NULL
);


--
-- Name: credentials; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.credentials (
    credential text NOT NULL,
    player bigint NOT NULL,
    added_at bigint NOT NULL
);


--
-- Name: games; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.games (
    id bigint NOT NULL,
    player bigint NOT NULL,
    kind text NOT NULL,
    event bigint NOT NULL,
    mode text NOT NULL,
    rules bigint NOT NULL,
    seed bytea NOT NULL,
    standing bigint NOT NULL,
    started_at bigint NOT NULL,
    epoch bigint NOT NULL,
    server bigint NOT NULL,
    ended bigint NOT NULL,
    score bigint NOT NULL,
    moves bigint NOT NULL,
    board bytea NOT NULL,
    scored_at bigint NOT NULL,
    played_ms bigint NOT NULL,
    won_ms bigint NOT NULL,
    tail_at bigint NOT NULL,
    tail bytea NOT NULL
);


--
-- Name: progress; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.progress (
    game bigint NOT NULL,
    epoch bigint NOT NULL,
    server bigint NOT NULL,
    tail_at bigint NOT NULL,
    won_ms bigint NOT NULL,
    score bigint NOT NULL,
    moves bigint NOT NULL,
    scored_at bigint NOT NULL,
    played_ms bigint NOT NULL,
    board bytea NOT NULL,
    tail bytea NOT NULL
)
WITH (fillfactor='30');


--
-- Name: current_games; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.current_games AS
 SELECT g.id,
    g.player,
    g.kind,
    g.event,
    g.mode,
    g.rules,
    g.seed,
    g.standing,
    g.started_at,
    g.epoch,
    g.ended,
    g.tail_at,
    COALESCE(p.server, (0)::bigint) AS server,
    COALESCE(p.won_ms, g.won_ms) AS won_ms,
    COALESCE(p.score, g.score) AS score,
    COALESCE(p.moves, g.moves) AS moves,
    COALESCE(p.scored_at, g.scored_at) AS scored_at,
    COALESCE(p.played_ms, g.played_ms) AS played_ms,
    COALESCE(p.board, g.board) AS board,
    COALESCE(p.tail, g.tail) AS tail
   FROM (public.games g
     LEFT JOIN public.progress p ON (((p.game = g.id) AND (p.epoch = g.epoch))));


--
-- Name: daily_backup; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.daily_backup (
    id bigint NOT NULL,
    tag text NOT NULL,
    due_at bigint NOT NULL,
    good_at bigint NOT NULL,
    error text NOT NULL
);


--
-- Name: daily_totals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.daily_totals (
    day bigint NOT NULL,
    counts text NOT NULL
);


--
-- Name: entrants; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.entrants (
    race bigint NOT NULL,
    player bigint NOT NULL,
    lane bigint NOT NULL,
    server bigint NOT NULL,
    ready bigint NOT NULL,
    rival_rating bigint DEFAULT 0 NOT NULL,
    rival_deviation bigint DEFAULT 0 NOT NULL,
    departure bigint DEFAULT 0 NOT NULL
);


--
-- Name: erased_scores; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.erased_scores (
    game bigint NOT NULL,
    kind text NOT NULL,
    event bigint NOT NULL,
    started_at bigint NOT NULL,
    score bigint NOT NULL,
    scored_at bigint NOT NULL,
    moves bigint NOT NULL,
    board text NOT NULL,
    removed bigint DEFAULT 0 NOT NULL
);


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    server bigint NOT NULL,
    number bigint NOT NULL,
    "position" bigint NOT NULL,
    made_at bigint NOT NULL,
    body text NOT NULL
);


--
-- Name: events_position_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.events_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: events_position_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.events_position_seq OWNED BY public.events."position";


--
-- Name: fastest; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.fastest (
    player bigint NOT NULL,
    mode text NOT NULL,
    exponent bigint NOT NULL,
    ms bigint NOT NULL,
    game bigint NOT NULL
);


--
-- Name: first_results; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.first_results (
    race bigint NOT NULL,
    player bigint NOT NULL,
    started_at bigint NOT NULL,
    game bigint NOT NULL,
    place bigint NOT NULL,
    score bigint NOT NULL,
    rating_before bigint NOT NULL,
    rating_after bigint NOT NULL,
    deviation bigint NOT NULL,
    runners bigint DEFAULT 0 NOT NULL,
    goal_ms bigint DEFAULT 0 NOT NULL,
    points bigint DEFAULT 0 NOT NULL,
    league text DEFAULT ''::text NOT NULL,
    is_round bigint DEFAULT 0 NOT NULL
);


--
-- Name: follows; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.follows (
    player bigint NOT NULL,
    friend bigint NOT NULL,
    ahead_in text NOT NULL
);


--
-- Name: former_names; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.former_names (
    player bigint NOT NULL,
    name text NOT NULL,
    ended_at bigint NOT NULL,
    upper_form text DEFAULT ''::text NOT NULL,
    lower_form text DEFAULT ''::text NOT NULL
);


--
-- Name: hidden_rooms; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.hidden_rooms (
    room text NOT NULL
);


--
-- Name: invitations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.invitations (
    id bigint NOT NULL,
    code_hash text NOT NULL,
    made_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    uses bigint NOT NULL,
    used bigint NOT NULL,
    reason text NOT NULL
);


--
-- Name: key_bans; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.key_bans (
    target text NOT NULL,
    ends_at bigint NOT NULL,
    reason text NOT NULL
);


--
-- Name: last_addresses; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.last_addresses (
    player bigint NOT NULL,
    address text NOT NULL,
    seen_at bigint NOT NULL
);


--
-- Name: link_codes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.link_codes (
    player bigint NOT NULL,
    code_hash text NOT NULL,
    expires_at bigint NOT NULL
);


--
-- Name: members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.members (
    credential text NOT NULL,
    revoked bigint NOT NULL,
    reason text NOT NULL,
    since bigint NOT NULL,
    invitation bigint NOT NULL
);


--
-- Name: news; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.news (
    player bigint NOT NULL,
    kind text NOT NULL,
    event bigint NOT NULL,
    mode text NOT NULL,
    other bigint NOT NULL,
    game bigint NOT NULL,
    place bigint NOT NULL,
    total bigint NOT NULL,
    made_at bigint NOT NULL,
    seen bigint NOT NULL,
    reason text DEFAULT ''::text NOT NULL
);


--
-- Name: pieces; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pieces (
    game bigint NOT NULL,
    starts_at bigint NOT NULL,
    moves bytea NOT NULL
);


--
-- Name: pinned; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pinned (
    id bigint NOT NULL,
    line text NOT NULL,
    made_at bigint NOT NULL,
    ends_at bigint NOT NULL
);


--
-- Name: player_totals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.player_totals (
    player bigint NOT NULL,
    until bigint NOT NULL,
    figures text NOT NULL,
    behind bigint NOT NULL
);


--
-- Name: players; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.players (
    id bigint NOT NULL,
    name text NOT NULL,
    upper_form text NOT NULL,
    lower_form text NOT NULL,
    name_locked bigint NOT NULL,
    private bigint NOT NULL,
    preferences text NOT NULL,
    last_game bigint NOT NULL,
    seen_at bigint NOT NULL
);


--
-- Name: puzzle_progress; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.puzzle_progress (
    player bigint NOT NULL,
    answered bigint NOT NULL,
    streak bigint NOT NULL,
    best_streak bigint NOT NULL,
    searched_games text NOT NULL
);


--
-- Name: puzzle_ratings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.puzzle_ratings (
    player bigint NOT NULL,
    rating bigint NOT NULL,
    deviation bigint NOT NULL,
    volatility bigint NOT NULL,
    answers bigint NOT NULL,
    solved bigint NOT NULL
);


--
-- Name: puzzles; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.puzzles (
    player bigint NOT NULL,
    mode text NOT NULL,
    board text NOT NULL,
    game bigint NOT NULL,
    number bigint NOT NULL,
    played bigint NOT NULL,
    missed bigint NOT NULL,
    due bigint NOT NULL
);


--
-- Name: races; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.races (
    id bigint NOT NULL,
    room text NOT NULL,
    open bigint NOT NULL,
    seed bytea NOT NULL,
    starts_at bigint NOT NULL,
    expected bigint NOT NULL,
    rated bigint DEFAULT 0 NOT NULL,
    settled bigint DEFAULT 0 NOT NULL,
    series bigint DEFAULT 0 NOT NULL,
    first_host bigint DEFAULT 0 NOT NULL,
    host_due_by bigint DEFAULT 0 NOT NULL,
    last_runners text DEFAULT '[]'::text NOT NULL,
    locked_to text DEFAULT '[]'::text NOT NULL,
    removed text DEFAULT '[]'::text NOT NULL,
    bot bigint DEFAULT 0 NOT NULL,
    bot_moves bytea DEFAULT '\x'::bytea NOT NULL,
    rematch_at bigint DEFAULT 0 NOT NULL,
    awaited text DEFAULT '[]'::text NOT NULL,
    was_cut bigint DEFAULT 0 NOT NULL,
    outcome bigint DEFAULT 0 NOT NULL,
    format text DEFAULT 'classic'::text NOT NULL,
    round text DEFAULT ''::text NOT NULL
);


--
-- Name: ratings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ratings (
    player bigint NOT NULL,
    rating bigint NOT NULL,
    deviation bigint NOT NULL,
    volatility bigint NOT NULL,
    races bigint NOT NULL,
    as_of bigint DEFAULT 0 NOT NULL
);


--
-- Name: results; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.results (
    race bigint NOT NULL,
    player bigint NOT NULL,
    started_at bigint NOT NULL,
    game bigint NOT NULL,
    place bigint NOT NULL,
    score bigint NOT NULL,
    rating_before bigint NOT NULL,
    rating_after bigint NOT NULL,
    deviation bigint NOT NULL,
    runners bigint DEFAULT 0 NOT NULL,
    goal_ms bigint DEFAULT 0 NOT NULL,
    points bigint DEFAULT 0 NOT NULL,
    league text DEFAULT ''::text NOT NULL,
    is_round bigint DEFAULT 0 NOT NULL
);


--
-- Name: retired_names; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.retired_names (
    form_hash text NOT NULL,
    player bigint NOT NULL,
    was_locked bigint DEFAULT 0 NOT NULL
);


--
-- Name: schedules; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.schedules (
    room text NOT NULL,
    id bigint NOT NULL,
    first_at bigint NOT NULL,
    every_days bigint NOT NULL,
    rounds bigint NOT NULL,
    format text NOT NULL,
    time_zone text NOT NULL,
    added_at bigint NOT NULL,
    evening bigint DEFAULT 0 NOT NULL,
    round_number bigint DEFAULT 0 NOT NULL,
    round_ends_at bigint DEFAULT 0 NOT NULL
);


--
-- Name: schemas; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.schemas (
    version bigint NOT NULL,
    oldest_known bigint NOT NULL
);


--
-- Name: servers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.servers (
    id bigint NOT NULL,
    token bigint NOT NULL,
    known_schema bigint NOT NULL,
    lease_until bigint NOT NULL,
    writes bigint NOT NULL,
    events bigint NOT NULL
)
WITH (fillfactor='20');


--
-- Name: site; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.site (
    schema_version bigint NOT NULL,
    secret bytea NOT NULL,
    servers bigint NOT NULL,
    revision bigint NOT NULL,
    members_only bigint DEFAULT 0 NOT NULL
);


--
-- Name: untimed_players; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.untimed_players (
    player bigint NOT NULL,
    queued_at bigint NOT NULL
);


--
-- Name: events position; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events ALTER COLUMN "position" SET DEFAULT nextval('public.events_position_seq'::regclass);


--
-- Data for Name: accuracies; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.accuracies (game, player, percent) FROM stdin;
\.


--
-- Data for Name: admin_log; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.admin_log (id, made_at, admin, admin_key, command, target, detail, player, reason) FROM stdin;
1102492427801	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	invite	1-1daow0o	3 uses, until 2036-12-22 12:06 UTC	0	
1102492427802	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	remove	1-1daow09	eve, 3x3, score 180	1102492427783	a script
1102492427803	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	rename	eve	to evelyn	1102492427783	
1102492427804	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	ban	joe	until further notice	1102492427786	rude
1102492427805	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	ban	192.0.2.0/24	until further notice	0	
1102492427806	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	add	bob	SHA256:law4RI+H14p5Ugihv51R87TuY2TiWdIzgd+q1kSRPms	1102492427780	
1102492427807	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	revoke	bob		1102492427780	
1102492427808	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	hide	cellar		0	
1102492427810	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	event add	monday	Monday 4 January 2027 at 19:00 UTC, then every Monday: 3 rounds of 5x5 · 3 min · first to 512	0	
1102492427811	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	announce	Races on Fridays	pinned	0	
\.


--
-- Data for Name: bans; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.bans (target, ends_at, reason) FROM stdin;
1-1daow0a	0	rude
192.0.2.0/24	0	
\.


--
-- Data for Name: best_places; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.best_places (player, mode, place) FROM stdin;
1102492427776	classic	1
1102492427776	6x6	1
1102492427780	retro	1
1102492427780	step	1
1102492427786	5x5	1
\.


--
-- Data for Name: blocks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.blocks (player, blocked) FROM stdin;
\.


--
-- Data for Name: credentials; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.credentials (credential, player, added_at) FROM stdin;
SHA256:18X0UN2F20oCJfVsuvLj3ZgpVIxtNeKpuCIo1v+4Pdc	1102492427776	1799064000000
SHA256:pOFYONeRL07H3T9tf0FhwK1slkJs5kvkcnOnf+vGgXA	1102492427780	1799064000000
SHA256:q2Nj63IKurDix8ffZ/VfGtyeGVpcAOEXGfvPC7i0PPA	1102492427783	1799064000000
SHA256:dkTbYo6dXIRkuoIamh4Jd5gEyZ3w10BJnssmgT1lOS0	1102492427786	1799064000000
SHA256:law4RI+H14p5Ugihv51R87TuY2TiWdIzgd+q1kSRPms	1102492427780	1799064366000
\.


--
-- Data for Name: daily_backup; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.daily_backup (id, tag, due_at, good_at, error) FROM stdin;
\.


--
-- Data for Name: daily_totals; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.daily_totals (day, counts) FROM stdin;
20822	[[700,1],[96,1]]
\.


--
-- Data for Name: entrants; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.entrants (race, player, lane, server, ready, rival_rating, rival_deviation, departure) FROM stdin;
1102492427792	1102492427776	0	1	1	1500000	350000	0
1102492427792	1102492427780	1	1	1	1500000	350000	0
1102492427795	1102492427780	0	1	1	0	0	0
1102492427795	1102492427776	1	1	1	0	0	0
\.


--
-- Data for Name: erased_scores; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.erased_scores (game, kind, event, started_at, score, scored_at, moves, board, removed) FROM stdin;
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (server, number, "position", made_at, body) FROM stdin;
1	1	1	1799085885559	[{"kind":"profile","player":1102492427776,"name":"ada","private":false},{"kind":"settings","player":1102492427776,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"classic\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427777},{"kind":"score","slot":["solo",0,"classic"],"day":20822,"player":1102492427776,"game":1102492427777,"score":1292,"scored_at":1799064000000,"moves":134,"max_exponent":7}]
1	2	2	1799085885669	[{"kind":"settings","player":1102492427776,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"6x6\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427778},{"kind":"score","slot":["solo",0,"classic"],"day":20822,"player":1102492427776,"game":1102492427777,"score":1292,"scored_at":1799064000000,"moves":134,"max_exponent":7}]
1	3	3	1799085885780	[{"kind":"settings","player":1102492427776,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"6x6\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427779},{"kind":"score","slot":["solo",0,"6x6"],"day":20822,"player":1102492427776,"game":1102492427778,"score":6144,"scored_at":1799064000000,"moves":400,"max_exponent":9},{"kind":"score","slot":["daily",20822,"classic"],"day":20822,"player":1102492427776,"game":1102492427779,"score":700,"scored_at":1799064000000,"moves":90,"max_exponent":6}]
1	4	4	1799085885887	[{"kind":"profile","player":1102492427780,"name":"bob","private":false},{"kind":"settings","player":1102492427780,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"step\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427781},{"kind":"score","slot":["solo",0,"step"],"day":20822,"player":1102492427780,"game":1102492427781,"score":1344,"scored_at":1799064000000,"moves":39,"max_exponent":8}]
1	5	5	1799085885996	[{"kind":"settings","player":1102492427780,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"retro\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427782},{"kind":"score","slot":["solo",0,"step"],"day":20822,"player":1102492427780,"game":1102492427781,"score":1344,"scored_at":1799064000000,"moves":39,"max_exponent":8}]
1	6	6	1799085886103	[{"kind":"profile","player":1102492427783,"name":"eve","private":false},{"kind":"settings","player":1102492427783,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"classic\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427784},{"kind":"score","slot":["solo",0,"retro"],"day":20822,"player":1102492427780,"game":1102492427782,"score":176,"scored_at":1799064000000,"moves":40,"max_exponent":6}]
1	7	7	1799085886211	[{"kind":"settings","player":1102492427783,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"3x3\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427785},{"kind":"score","slot":["daily",20822,"classic"],"day":20822,"player":1102492427783,"game":1102492427784,"score":96,"scored_at":1799064000000,"moves":19,"max_exponent":4},{"kind":"score","slot":["solo",0,"3x3"],"day":20822,"player":1102492427783,"game":1102492427785,"score":180,"scored_at":1799064000000,"moves":32,"max_exponent":5}]
1	8	8	1799085886317	[{"kind":"profile","player":1102492427786,"name":"joe","private":false},{"kind":"settings","player":1102492427786,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"5x5\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427787},{"kind":"score","slot":["solo",0,"3x3"],"day":20822,"player":1102492427783,"game":1102492427785,"score":180,"scored_at":1799064000000,"moves":32,"max_exponent":5}]
1	9	9	1799085886426	[{"kind":"profile","player":1102492427788,"name":"sue","private":false},{"kind":"settings","player":1102492427788,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"classic\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427789}]
1	10	10	1799085886442	[{"kind":"race_offer","asker":1102492427776,"invited":null,"strength":[1500000,350000],"server":1,"session":10,"made_at":1799064000000,"avoids":[]}]
1	11	11	1799085886456	[{"kind":"race","id":1102492427792,"seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","format":"classic","starts_at":1799064003000,"entrants":[{"player":1102492427776,"server":1,"ready":true,"has_moved":false,"finished":false,"rival":[1500000,350000],"departure":0,"result":null,"runners":0,"goal_ms":null,"rating_change":null},{"player":1102492427780,"server":1,"ready":true,"has_moved":false,"finished":false,"rival":[1500000,350000],"departure":0,"result":null,"runners":0,"goal_ms":null,"rating_change":null}],"rated":true,"settled":false,"outcome":null,"was_cut":false,"awaited":[1],"bot":0,"bot_moves":"","room":null,"round":null,"expected":0,"rematch_at":null,"series":null,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[]},{"kind":"offer_closed","player":1102492427776},{"kind":"offer_closed","player":1102492427780}]
1	12	12	1799085886525	[{"kind":"settings","player":1102492427780,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"retro\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427794},{"kind":"settings","player":1102492427776,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"6x6\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427793},{"kind":"score","slot":["solo",0,"6x6"],"day":20822,"player":1102492427776,"game":1102492427778,"score":6144,"scored_at":1799064000000,"moves":400,"max_exponent":9},{"kind":"score","slot":["daily",20822,"classic"],"day":20822,"player":1102492427776,"game":1102492427779,"score":700,"scored_at":1799064000000,"moves":90,"max_exponent":6},{"kind":"score","slot":["solo",0,"retro"],"day":20822,"player":1102492427780,"game":1102492427782,"score":176,"scored_at":1799064000000,"moves":40,"max_exponent":6},{"kind":"score","slot":["solo",0,"5x5"],"day":20822,"player":1102492427786,"game":1102492427787,"score":632,"scored_at":1799064000000,"moves":79,"max_exponent":6},{"kind":"score","slot":["daily",20822,"classic"],"day":20822,"player":1102492427788,"game":1102492427789,"score":188,"scored_at":1799064000000,"moves":31,"max_exponent":5}]
1	13	13	1799085886725	[{"kind":"score","slot":["race",1102492427792,"classic"],"day":20822,"player":1102492427776,"game":1102492427793,"score":12,"scored_at":1799064003000,"moves":8,"max_exponent":2},{"kind":"score","slot":["race",1102492427792,"classic"],"day":20822,"player":1102492427780,"game":1102492427794,"score":0,"scored_at":1799064003000,"moves":1,"max_exponent":2},{"kind":"run_finished","race":1102492427792,"player":1102492427776},{"kind":"run_finished","race":1102492427792,"player":1102492427780}]
1	14	14	1799085886736	[{"kind":"race","id":1102492427792,"seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","format":"classic","starts_at":1799064003000,"entrants":[{"player":1102492427776,"server":1,"ready":true,"has_moved":true,"finished":true,"rival":[1500000,350000],"departure":0,"result":[1102492427793,1,12],"runners":1,"goal_ms":null,"rating_change":[1500000,[1662311,290319]]},{"player":1102492427780,"server":1,"ready":true,"has_moved":true,"finished":true,"rival":[1500000,350000],"departure":0,"result":[1102492427794,2,0],"runners":1,"goal_ms":null,"rating_change":[1500000,[1337689,290319]]}],"rated":true,"settled":true,"outcome":0,"was_cut":false,"awaited":[],"bot":0,"bot_moves":"","room":null,"round":null,"expected":0,"rematch_at":null,"series":null,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[]}]
1	15	15	1799085886747	[{"kind":"race","id":1102492427795,"seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","format":"classic","starts_at":null,"entrants":[{"player":1102492427780,"server":1,"ready":false,"has_moved":false,"finished":false,"rival":null,"departure":0,"result":null,"runners":0,"goal_ms":null,"rating_change":null}],"rated":false,"settled":false,"outcome":null,"was_cut":false,"awaited":[],"bot":0,"bot_moves":"","room":"club","round":null,"expected":0,"rematch_at":null,"series":1102492427795,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[]}]
1	16	16	1799085886755	[{"kind":"race","id":1102492427795,"seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","format":"classic","starts_at":null,"entrants":[{"player":1102492427780,"server":1,"ready":false,"has_moved":false,"finished":false,"rival":null,"departure":0,"result":null,"runners":0,"goal_ms":null,"rating_change":null},{"player":1102492427776,"server":1,"ready":false,"has_moved":false,"finished":false,"rival":null,"departure":0,"result":null,"runners":0,"goal_ms":null,"rating_change":null}],"rated":false,"settled":false,"outcome":null,"was_cut":false,"awaited":[],"bot":0,"bot_moves":"","room":"club","round":null,"expected":0,"rematch_at":null,"series":1102492427795,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[]}]
1	17	17	1799085886761	[{"kind":"race","id":1102492427795,"seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","format":"classic","starts_at":1799064186000,"entrants":[{"player":1102492427780,"server":1,"ready":true,"has_moved":false,"finished":false,"rival":null,"departure":0,"result":null,"runners":0,"goal_ms":null,"rating_change":null},{"player":1102492427776,"server":1,"ready":true,"has_moved":false,"finished":false,"rival":null,"departure":0,"result":null,"runners":0,"goal_ms":null,"rating_change":null}],"rated":false,"settled":false,"outcome":null,"was_cut":false,"awaited":[1],"bot":0,"bot_moves":"","room":"club","round":null,"expected":0,"rematch_at":null,"series":1102492427795,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[]}]
1	18	18	1799085886944	[{"kind":"settings","player":1102492427780,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"retro\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427796},{"kind":"settings","player":1102492427776,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"6x6\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1102492427797},{"kind":"score","slot":["race",1102492427795,"classic"],"day":20822,"player":1102492427780,"game":1102492427796,"score":28,"scored_at":1799064186000,"moves":12,"max_exponent":3},{"kind":"run_finished","race":1102492427795,"player":1102492427780},{"kind":"run_finished","race":1102492427795,"player":1102492427776}]
1	19	19	1799085886952	[{"kind":"race","id":1102492427795,"seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","format":"classic","starts_at":1799064186000,"entrants":[{"player":1102492427780,"server":1,"ready":true,"has_moved":true,"finished":true,"rival":null,"departure":0,"result":[1102492427796,1,28],"runners":1,"goal_ms":null,"rating_change":null},{"player":1102492427776,"server":1,"ready":true,"has_moved":false,"finished":true,"rival":null,"departure":0,"result":[1102492427797,2,0],"runners":1,"goal_ms":null,"rating_change":null}],"rated":false,"settled":true,"outcome":0,"was_cut":false,"awaited":[],"bot":0,"bot_moves":"","room":"club","round":null,"expected":0,"rematch_at":null,"series":1102492427795,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[[1102492427780,1]]}]
1	20	20	1799085887214	[{"kind":"settings","player":1102492427776,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"6x6\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":\\"light\\"}","last_game":1102492427797},{"kind":"score","slot":["bot",0,"classic"],"day":20822,"player":1102492427776,"game":1102492427798,"score":12,"scored_at":1799064366000,"moves":3,"max_exponent":3}]
1	21	21	1799085887224	[{"kind":"profile","player":1102492427776,"name":"小明","private":false}]
1	22	22	1799085887228	[{"kind":"profile","player":1102492427776,"name":"小明","private":true}]
1	23	23	1799085887240	[{"kind":"deleted","player":1102492427788,"was_linked":false}]
1	24	24	1799085887253	[{"kind":"admitted","credential":"SHA256:q2Nj63IKurDix8ffZ/VfGtyeGVpcAOEXGfvPC7i0PPA"}]
1	25	25	1799085887268	[{"kind":"unranked","game":1102492427785},{"kind":"reranked","player":1102492427783,"scores":[{"slot":["daily",20822,"classic"],"day":20822,"player":1102492427783,"game":1102492427784,"score":96,"scored_at":1799064000000,"moves":19,"max_exponent":4},{"slot":["daily",20822,"classic"],"day":20822,"player":1102492427783,"game":1102492427784,"score":96,"scored_at":1799064000000,"moves":19,"max_exponent":4}]},{"kind":"news","player":1102492427783}]
1	26	26	1799085887282	[{"kind":"profile","player":1102492427783,"name":"evelyn","private":false},{"kind":"news","player":1102492427783}]
1	27	27	1799085887290	[{"kind":"banned","target":"1-1daow0a","until":null,"reason":"rude"}]
1	28	28	1799085887296	[{"kind":"banned","target":"192.0.2.0/24","until":null}]
1	29	29	1799085887302	[{"kind":"admitted","credential":"SHA256:law4RI+H14p5Ugihv51R87TuY2TiWdIzgd+q1kSRPms"},{"kind":"news","player":1102492427780}]
1	30	30	1799085887314	[{"kind":"revoked","credential":"SHA256:pOFYONeRL07H3T9tf0FhwK1slkJs5kvkcnOnf+vGgXA","reason":null},{"kind":"revoked","credential":"SHA256:law4RI+H14p5Ugihv51R87TuY2TiWdIzgd+q1kSRPms","reason":null}]
1	31	31	1799085887320	[{"kind":"room_hidden","room":"cellar"}]
1	32	32	1799085887333	[{"kind":"site_changed"}]
1	33	33	1799085887336	[{"kind":"pinned","text":"Races on Fridays","made_at":1799064366000,"until":null}]
1	34	34	1799085887345	[{"kind":"score","slot":["race",1102492427795,"classic"],"day":20822,"player":1102492427780,"game":1102492427796,"score":28,"scored_at":1799064186000,"moves":12,"max_exponent":3},{"kind":"score","slot":["race",1102492427792,"classic"],"day":20822,"player":1102492427776,"game":1102492427793,"score":12,"scored_at":1799064003000,"moves":8,"max_exponent":2},{"kind":"run_finished","race":1102492427792,"player":1102492427776},{"kind":"run_finished","race":1102492427792,"player":1102492427780},{"kind":"run_finished","race":1102492427795,"player":1102492427780},{"kind":"run_finished","race":1102492427795,"player":1102492427776}]
\.


--
-- Data for Name: fastest; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.fastest (player, mode, exponent, ms, game) FROM stdin;
1102492427776	classic	7	4200	1102492427777
1102492427776	6x6	7	4280	1102492427778
1102492427776	6x6	8	5880	1102492427778
1102492427776	6x6	9	11560	1102492427778
1102492427780	step	7	920	1102492427781
1102492427780	step	8	1280	1102492427781
\.


--
-- Data for Name: first_results; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.first_results (race, player, started_at, game, place, score, rating_before, rating_after, deviation, runners, goal_ms, points, league, is_round) FROM stdin;
\.


--
-- Data for Name: follows; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.follows (player, friend, ahead_in) FROM stdin;
1102492427776	1102492427780	retro step
\.


--
-- Data for Name: former_names; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.former_names (player, name, ended_at, upper_form, lower_form) FROM stdin;
1102492427776	ada	1799064366000	ada	ada
1102492427783	eve	1799064366000		
\.


--
-- Data for Name: games; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.games (id, player, kind, event, mode, rules, seed, standing, started_at, epoch, server, ended, score, moves, board, scored_at, played_ms, won_ms, tail_at, tail) FROM stdin;
1102492427777	1102492427776	solo	0	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	0	0	1	1292	134	\\x02030201010504030301020701020602	1799064000000	5360	0	134	\\x
1102492427781	1102492427780	solo	0	step	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	0	0	1	1344	39	\\x07060802040102010607050803020407	1799064000000	1560	0	39	\\x
1102492427784	1102492427783	daily	20822	classic	1	\\x57626895c1a9bf071192ad05186ebaf3ffabef4b752b72b9655af89550e88fb1	0	1799064000000	0	0	0	96	19	\\x01010402000000040000010200000000	1799064000000	0	0	0	\\x02030002010300020103000201030002010300
1102492427778	1102492427776	solo	0	6x6	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	16777217	0	0	6144	400	\\x020001020301000000000608000000000009000000000004000000000002000001000000	1799064000000	16000	0	400	\\x
1102492427779	1102492427776	daily	20822	classic	1	\\x57626895c1a9bf071192ad05186ebaf3ffabef4b752b72b9655af89550e88fb1	0	1799064000000	0	0	1	700	90	\\x01020401030401020506050102040102	1799064000000	0	0	90	\\x
1102492427782	1102492427780	solo	0	retro	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	16777217	0	0	176	40	\\x01020102000002060000040300000001	1799064000000	1600	0	0	\\x02010300020103000201030002010300020103000201030002010300020103000201030002010300
1102492427787	1102492427786	solo	0	5x5	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	0	0	0	632	79	\\x00010503010000030406000001050101000002020000000000	1799064000000	3160	0	0	\\x01030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300
1102492427798	1102492427776	bot	0	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064366000	0	0	1	12	3	\\x00000003000000010000000100000000	1799064366000	0	0	3	\\x
1102492427799	1102492427776	bot	0	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064366000	0	0	0	0	1	\\x01000000000200000000000001000000	1799064366000	0	0	0	\\x02
1102492427785	1102492427783	solo	0	3x3	1	\\x0707070707070707070707070707070707070707070707070707070707070707	3	1799064000000	0	0	1	180	32	\\x010302030203010501	1799064000000	1280	0	32	\\x
1102492427793	1102492427776	race	1102492427792	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064003000	0	0	1	12	8	\\x02000000020100000202000001000001	1799064003000	0	0	8	\\x
1102492427794	1102492427780	race	1102492427792	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064003000	0	0	1	0	1	\\x01000000000200000000000001000000	1799064003000	0	0	1	\\x
1102492427796	1102492427780	race	1102492427795	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064186000	0	0	1	28	12	\\x02010000020100000302000002000100	1799064186000	0	0	12	\\x
1102492427797	1102492427776	race	1102492427795	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064186000	0	0	1	0	0	\\x00000001000000000000000000010000	1799064186000	0	0	0	\\x
\.


--
-- Data for Name: hidden_rooms; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.hidden_rooms (room) FROM stdin;
cellar
\.


--
-- Data for Name: invitations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.invitations (id, code_hash, made_at, expires_at, uses, used, reason) FROM stdin;
1102492427800	7d780aeb17cf4b2903657def3ab6206de8dc879a37a7e34fdd73a134d107e118	1799064366000	2113560366000	3	1	
\.


--
-- Data for Name: key_bans; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.key_bans (target, ends_at, reason) FROM stdin;
\.


--
-- Data for Name: last_addresses; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.last_addresses (player, address, seen_at) FROM stdin;
1102492427783	127.0.0.1	1799064000000
1102492427786	127.0.0.1	1799064000000
1102492427780	127.0.0.1	1799064366000
1102492427776	127.0.0.1	1799064366000
\.


--
-- Data for Name: link_codes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.link_codes (player, code_hash, expires_at) FROM stdin;
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.members (credential, revoked, reason, since, invitation) FROM stdin;
SHA256:q2Nj63IKurDix8ffZ/VfGtyeGVpcAOEXGfvPC7i0PPA	0		1799064366000	1102492427800
SHA256:pOFYONeRL07H3T9tf0FhwK1slkJs5kvkcnOnf+vGgXA	1		1799064366000	0
SHA256:law4RI+H14p5Ugihv51R87TuY2TiWdIzgd+q1kSRPms	1		1799064366000	0
\.


--
-- Data for Name: news; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.news (player, kind, event, mode, other, game, place, total, made_at, seen, reason) FROM stdin;
1102492427776	race	1102492427792	classic	1102492427776	0	1	2	1799064183000	1	
1102492427780	race	1102492427792	classic	1102492427780	0	2	2	1799064183000	1	
1102492427780	race	1102492427795	classic	1102492427780	0	1	2	1799064366000	1	
1102492427776	race	1102492427795	classic	1102492427776	0	2	2	1799064366000	1	
1102492427783	removed	1102492427785	classic	1102492427783	0	180	0	1799064366000	0	a script
1102492427783	renamed	0	classic	1102492427783	0	0	0	1799064366000	0	
1102492427780	key_added	0	classic	1102492427780	0	0	0	1799064366000	1	
\.


--
-- Data for Name: pieces; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pieces (game, starts_at, moves) FROM stdin;
1102492427777	0	\\x0201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000203000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103
1102492427778	0	\\x02010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300
1102492427779	0	\\x020300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103
1102492427781	0	\\x020103000201030002010300020103000201030002010300020103000201030002010300020103
1102492427785	0	\\x0203000201030002010300020103000201030002010300020103000201030002
1102492427793	0	\\x0202020202020202
1102492427794	0	\\x02
1102492427796	0	\\x020202020202020202020202
1102492427798	0	\\x020003
\.


--
-- Data for Name: pinned; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pinned (id, line, made_at, ends_at) FROM stdin;
1	Races on Fridays	1799064366000	0
\.


--
-- Data for Name: player_totals; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.player_totals (player, until, figures, behind) FROM stdin;
1102492427786	0		1
1102492427780	0		4
1102492427776	0		7
1102492427783	0		3
\.


--
-- Data for Name: players; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.players (id, name, upper_form, lower_form, name_locked, private, preferences, last_game, seen_at) FROM stdin;
1102492427786	joe	joe	joe	0	0	{"mode":"5x5"}	1102492427787	1799064000000
1102492427780	bob	bob	bob	0	0	{"mode":"retro"}	1102492427796	1799064366000
1102492427776	小明	小明	小明	0	1	{"mode":"6x6","theme":"light"}	1102492427797	1799064366000
1102492427783	evelyn	evelyn	evelyn	1	0	{"mode":"3x3"}	1102492427785	1799064000000
\.


--
-- Data for Name: progress; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.progress (game, epoch, server, tail_at, won_ms, score, moves, scored_at, played_ms, board, tail) FROM stdin;
\.


--
-- Data for Name: puzzle_progress; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.puzzle_progress (player, answered, streak, best_streak, searched_games) FROM stdin;
1102492427776	0	0	0	1102492427797 1102492427793 1102492427777
\.


--
-- Data for Name: puzzle_ratings; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.puzzle_ratings (player, rating, deviation, volatility, answers, solved) FROM stdin;
\.


--
-- Data for Name: puzzles; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.puzzles (player, mode, board, game, number, played, missed, due) FROM stdin;
1102492427776	classic	4,8,4,2/2,32,16,8/8,2,4,128/4,64,2,2	1102492427777	134	3	0	0
1102492427776	classic	4,8,32,2/4,64,8,4/16,2,16,0/2,32,2,0	1102492427777	89	1	0	0
\.


--
-- Data for Name: races; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.races (id, room, open, seed, starts_at, expected, rated, settled, series, first_host, host_due_by, last_runners, locked_to, removed, bot, bot_moves, rematch_at, awaited, was_cut, outcome, format, round) FROM stdin;
1102492427792		0	\\x0707070707070707070707070707070707070707070707070707070707070707	1799064003000	0	1	1	0	0	0	[]	[]	[]	0	\\x	0	[]	0	0	classic	
1102492427795	club	1	\\x0707070707070707070707070707070707070707070707070707070707070707	1799064186000	0	0	1	1102492427795	0	0	[]	[]	[]	0	\\x	0	[]	0	0	classic	
\.


--
-- Data for Name: ratings; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ratings (player, rating, deviation, volatility, races, as_of) FROM stdin;
1102492427776	1662311	290319	59999675	1	1799064003000
1102492427780	1337689	290319	59999675	1	1799064003000
\.


--
-- Data for Name: results; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.results (race, player, started_at, game, place, score, rating_before, rating_after, deviation, runners, goal_ms, points, league, is_round) FROM stdin;
1102492427792	1102492427776	1799064003000	1102492427793	1	12	1500000	1662311	290319	1	0	10		0
1102492427792	1102492427780	1799064003000	1102492427794	2	0	1500000	1337689	290319	1	0	0		0
1102492427795	1102492427780	1799064186000	1102492427796	1	28	0	0	0	1	0	10	club	0
1102492427795	1102492427776	1799064186000	1102492427797	2	0	0	0	0	1	0	0		0
\.


--
-- Data for Name: retired_names; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.retired_names (form_hash, player, was_locked) FROM stdin;
85262adf74518bbb70c7cb94cd6159d91669e5a81edf1efebd543eadbda9fa2b	1102492427783	0
\.


--
-- Data for Name: schedules; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.schedules (room, id, first_at, every_days, rounds, format, time_zone, added_at, evening, round_number, round_ends_at) FROM stdin;
monday	1102492427809	1799089200000	7	3	5x5 180 512	UTC	1799064366000	0	0	0
\.


--
-- Data for Name: schemas; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.schemas (version, oldest_known) FROM stdin;
3	3
4	3
5	3
6	3
7	3
8	3
9	3
10	10
11	10
\.


--
-- Data for Name: servers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.servers (id, token, known_schema, lease_until, writes, events) FROM stdin;
1	5385438241268582136	11	-1799085887351	56	34
2	1881502434387135425	11	-1799085887565	1	0
\.


--
-- Data for Name: site; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.site (schema_version, secret, servers, revision, members_only) FROM stdin;
11	\\xa9fb88c522bf02becfac47fc6c9d5762ce8829b75c00857f068f748c5b098593	2	0	0
\.


--
-- Data for Name: untimed_players; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.untimed_players (player, queued_at) FROM stdin;
\.


--
-- Name: events_position_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.events_position_seq', 34, true);


--
-- Name: accuracies accuracies_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.accuracies
    ADD CONSTRAINT accuracies_pkey PRIMARY KEY (game);


--
-- Name: admin_log admin_log_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.admin_log
    ADD CONSTRAINT admin_log_pkey PRIMARY KEY (id);


--
-- Name: bans bans_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.bans
    ADD CONSTRAINT bans_pkey PRIMARY KEY (target);


--
-- Name: best_places best_places_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.best_places
    ADD CONSTRAINT best_places_pkey PRIMARY KEY (player, mode);


--
-- Name: blocks blocks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (player, blocked);


--
-- Name: credentials credentials_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_pkey PRIMARY KEY (credential);


--
-- Name: daily_backup daily_backup_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.daily_backup
    ADD CONSTRAINT daily_backup_pkey PRIMARY KEY (id);


--
-- Name: daily_totals daily_totals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.daily_totals
    ADD CONSTRAINT daily_totals_pkey PRIMARY KEY (day);


--
-- Name: entrants entrants_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.entrants
    ADD CONSTRAINT entrants_pkey PRIMARY KEY (race, player);


--
-- Name: erased_scores erased_scores_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.erased_scores
    ADD CONSTRAINT erased_scores_pkey PRIMARY KEY (game);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (server, number);


--
-- Name: fastest fastest_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.fastest
    ADD CONSTRAINT fastest_pkey PRIMARY KEY (player, mode, exponent);


--
-- Name: first_results first_results_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.first_results
    ADD CONSTRAINT first_results_pkey PRIMARY KEY (race, player);


--
-- Name: follows follows_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.follows
    ADD CONSTRAINT follows_pkey PRIMARY KEY (player, friend);


--
-- Name: former_names former_names_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.former_names
    ADD CONSTRAINT former_names_pkey PRIMARY KEY (player, name);


--
-- Name: games games_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.games
    ADD CONSTRAINT games_pkey PRIMARY KEY (id);


--
-- Name: hidden_rooms hidden_rooms_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.hidden_rooms
    ADD CONSTRAINT hidden_rooms_pkey PRIMARY KEY (room);


--
-- Name: invitations invitations_code_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_code_hash_key UNIQUE (code_hash);


--
-- Name: invitations invitations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_pkey PRIMARY KEY (id);


--
-- Name: key_bans key_bans_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.key_bans
    ADD CONSTRAINT key_bans_pkey PRIMARY KEY (target);


--
-- Name: last_addresses last_addresses_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.last_addresses
    ADD CONSTRAINT last_addresses_pkey PRIMARY KEY (player);


--
-- Name: link_codes link_codes_code_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.link_codes
    ADD CONSTRAINT link_codes_code_hash_key UNIQUE (code_hash);


--
-- Name: link_codes link_codes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.link_codes
    ADD CONSTRAINT link_codes_pkey PRIMARY KEY (player);


--
-- Name: members members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (credential);


--
-- Name: news news_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.news
    ADD CONSTRAINT news_pkey PRIMARY KEY (player, kind, event, mode);


--
-- Name: pieces pieces_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pieces
    ADD CONSTRAINT pieces_pkey PRIMARY KEY (game, starts_at);


--
-- Name: pinned pinned_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pinned
    ADD CONSTRAINT pinned_pkey PRIMARY KEY (id);


--
-- Name: player_totals player_totals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.player_totals
    ADD CONSTRAINT player_totals_pkey PRIMARY KEY (player);


--
-- Name: players players_lower_form_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.players
    ADD CONSTRAINT players_lower_form_key UNIQUE (lower_form);


--
-- Name: players players_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.players
    ADD CONSTRAINT players_pkey PRIMARY KEY (id);


--
-- Name: players players_upper_form_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.players
    ADD CONSTRAINT players_upper_form_key UNIQUE (upper_form);


--
-- Name: progress progress_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (game);


--
-- Name: puzzle_progress puzzle_progress_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.puzzle_progress
    ADD CONSTRAINT puzzle_progress_pkey PRIMARY KEY (player);


--
-- Name: puzzle_ratings puzzle_ratings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.puzzle_ratings
    ADD CONSTRAINT puzzle_ratings_pkey PRIMARY KEY (player);


--
-- Name: puzzles puzzles_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.puzzles
    ADD CONSTRAINT puzzles_pkey PRIMARY KEY (player, mode, board);


--
-- Name: races races_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.races
    ADD CONSTRAINT races_pkey PRIMARY KEY (id);


--
-- Name: ratings ratings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ratings
    ADD CONSTRAINT ratings_pkey PRIMARY KEY (player);


--
-- Name: results results_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (race, player);


--
-- Name: retired_names retired_names_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.retired_names
    ADD CONSTRAINT retired_names_pkey PRIMARY KEY (form_hash);


--
-- Name: schedules schedules_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (room);


--
-- Name: schemas schemas_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.schemas
    ADD CONSTRAINT schemas_pkey PRIMARY KEY (version);


--
-- Name: servers servers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.servers
    ADD CONSTRAINT servers_pkey PRIMARY KEY (id);


--
-- Name: untimed_players untimed_players_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.untimed_players
    ADD CONSTRAINT untimed_players_pkey PRIMARY KEY (player);


--
-- Name: accuracies_of_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX accuracies_of_player ON public.accuracies USING btree (player, game);


--
-- Name: admin_log_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX admin_log_by_time ON public.admin_log USING btree (made_at, id);


--
-- Name: admin_log_of_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX admin_log_of_player ON public.admin_log USING btree (player);


--
-- Name: blocks_of_blocked; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX blocks_of_blocked ON public.blocks USING btree (blocked);


--
-- Name: credentials_of_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX credentials_of_player ON public.credentials USING btree (player);


--
-- Name: entrants_of_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entrants_of_player ON public.entrants USING btree (player);


--
-- Name: erased_scores_of_event; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX erased_scores_of_event ON public.erased_scores USING btree (kind, event, score);


--
-- Name: fastest_first; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX fastest_first ON public.fastest USING btree (mode, exponent, ms, game, player);


--
-- Name: first_results_of_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX first_results_of_player ON public.first_results USING btree (player);


--
-- Name: follows_of_friend; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX follows_of_friend ON public.follows USING btree (friend);


--
-- Name: former_names_by_lower_form; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX former_names_by_lower_form ON public.former_names USING btree (lower_form);


--
-- Name: former_names_by_upper_form; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX former_names_by_upper_form ON public.former_names USING btree (upper_form);


--
-- Name: games_by_daily_score; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX games_by_daily_score ON public.games USING btree (event, score, scored_at, player) WHERE ((kind = 'daily'::text) AND (standing = 0) AND (moves > 0));


--
-- Name: games_by_merit; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX games_by_merit ON public.games USING btree (player, kind, mode, score DESC, scored_at) INCLUDE (id, started_at, event, moves, board) WHERE ((ended = 1) AND (standing = 0));


--
-- Name: games_in_progress; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX games_in_progress ON public.games USING btree (player, kind, event) WHERE (ended = 0);


--
-- Name: games_of_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX games_of_player ON public.games USING btree (player, started_at);


--
-- Name: games_one_attempt; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX games_one_attempt ON public.games USING btree (kind, event, player) WHERE ((event <> 0) AND (standing <> 2));


--
-- Name: last_addresses_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX last_addresses_by_time ON public.last_addresses USING btree (seen_at);


--
-- Name: news_of_other; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX news_of_other ON public.news USING btree (other, game);


--
-- Name: player_totals_behind; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX player_totals_behind ON public.player_totals USING btree (player) WHERE (behind >= 64);


--
-- Name: races_by_start; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX races_by_start ON public.races USING btree (starts_at);


--
-- Name: races_of_room; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX races_of_room ON public.races USING btree (room, starts_at) WHERE (room <> ''::text);


--
-- Name: races_of_series; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX races_of_series ON public.races USING btree (series) WHERE (series <> 0);


--
-- Name: races_one_per_room; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX races_one_per_room ON public.races USING btree (room) WHERE (open = 1);


--
-- Name: races_unsettled; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX races_unsettled ON public.races USING btree (starts_at) WHERE (settled = 0);


--
-- Name: races_with_format; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX races_with_format ON public.races USING btree (id) WHERE ((format <> 'classic'::text) OR (round <> ''::text));


--
-- Name: ratings_best_first; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ratings_best_first ON public.ratings USING btree (rating DESC, player, deviation, as_of);


--
-- Name: results_of_league; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_of_league ON public.results USING btree (league, player, started_at, is_round, points, place, score) WHERE (league <> ''::text);


--
-- Name: results_of_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_of_player ON public.results USING btree (player, started_at, race, place);


--
-- Name: rounds_of_room; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX rounds_of_room ON public.races USING btree (room, starts_at) WHERE (round <> ''::text);


--
-- Name: untimed_players_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX untimed_players_by_time ON public.untimed_players USING btree (queued_at);


--
-- Name: games daily_added; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER daily_added AFTER INSERT ON public.games FOR EACH ROW WHEN ((new.kind = 'daily'::text)) EXECUTE FUNCTION public.note_daily();


--
-- Name: games daily_changed; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER daily_changed AFTER UPDATE OF standing, score, moves ON public.games FOR EACH ROW WHEN (((new.kind = 'daily'::text) AND ((new.standing <> old.standing) OR (new.score <> old.score) OR (new.moves <> old.moves)))) EXECUTE FUNCTION public.note_daily();


--
-- Name: games daily_deleted; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER daily_deleted AFTER DELETE ON public.games FOR EACH ROW WHEN ((old.kind = 'daily'::text)) EXECUTE FUNCTION public.note_daily();


--
-- Name: erased_scores erased_daily_moderated; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER erased_daily_moderated AFTER UPDATE ON public.erased_scores FOR EACH ROW WHEN ((old.kind = 'daily'::text)) EXECUTE FUNCTION public.note_daily();


--
-- Name: games game_added_or_moderated; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER game_added_or_moderated AFTER INSERT OR UPDATE OF standing, player ON public.games FOR EACH ROW EXECUTE FUNCTION public.note_game();


--
-- Name: servers older_server_returns; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER older_server_returns BEFORE INSERT OR UPDATE ON public.servers FOR EACH ROW WHEN (((new.known_schema < 10) AND (new.lease_until > 0))) EXECUTE FUNCTION public.refuse_older_server();


--
-- Name: results result_added_or_moved; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER result_added_or_moved AFTER INSERT OR UPDATE OF player ON public.results FOR EACH ROW EXECUTE FUNCTION public.note_result();


--
-- Name: results result_without_points; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER result_without_points BEFORE INSERT ON public.results FOR EACH ROW WHEN (((new.points = 0) AND (new.score > 0))) EXECUTE FUNCTION public.add_to_league();


--
-- Name: accuracies accuracies_game_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.accuracies
    ADD CONSTRAINT accuracies_game_fkey FOREIGN KEY (game) REFERENCES public.games(id) ON DELETE CASCADE;


--
-- Name: accuracies accuracies_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.accuracies
    ADD CONSTRAINT accuracies_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: best_places best_places_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.best_places
    ADD CONSTRAINT best_places_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: blocks blocks_blocked_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.blocks
    ADD CONSTRAINT blocks_blocked_fkey FOREIGN KEY (blocked) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: blocks blocks_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.blocks
    ADD CONSTRAINT blocks_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: credentials credentials_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: entrants entrants_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.entrants
    ADD CONSTRAINT entrants_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: entrants entrants_race_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.entrants
    ADD CONSTRAINT entrants_race_fkey FOREIGN KEY (race) REFERENCES public.races(id) ON DELETE CASCADE;


--
-- Name: fastest fastest_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.fastest
    ADD CONSTRAINT fastest_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: first_results first_results_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.first_results
    ADD CONSTRAINT first_results_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: first_results first_results_race_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.first_results
    ADD CONSTRAINT first_results_race_fkey FOREIGN KEY (race) REFERENCES public.races(id) ON DELETE CASCADE;


--
-- Name: follows follows_friend_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.follows
    ADD CONSTRAINT follows_friend_fkey FOREIGN KEY (friend) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: follows follows_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.follows
    ADD CONSTRAINT follows_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: former_names former_names_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.former_names
    ADD CONSTRAINT former_names_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: games games_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.games
    ADD CONSTRAINT games_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: last_addresses last_addresses_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.last_addresses
    ADD CONSTRAINT last_addresses_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: link_codes link_codes_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.link_codes
    ADD CONSTRAINT link_codes_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: news news_other_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.news
    ADD CONSTRAINT news_other_fkey FOREIGN KEY (other) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: news news_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.news
    ADD CONSTRAINT news_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: pieces pieces_game_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pieces
    ADD CONSTRAINT pieces_game_fkey FOREIGN KEY (game) REFERENCES public.games(id) ON DELETE CASCADE;


--
-- Name: player_totals player_totals_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.player_totals
    ADD CONSTRAINT player_totals_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: progress progress_game_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.progress
    ADD CONSTRAINT progress_game_fkey FOREIGN KEY (game) REFERENCES public.games(id) ON DELETE CASCADE;


--
-- Name: puzzle_progress puzzle_progress_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.puzzle_progress
    ADD CONSTRAINT puzzle_progress_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: puzzle_ratings puzzle_ratings_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.puzzle_ratings
    ADD CONSTRAINT puzzle_ratings_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: puzzles puzzles_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.puzzles
    ADD CONSTRAINT puzzles_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: ratings ratings_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ratings
    ADD CONSTRAINT ratings_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: results results_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- Name: results results_race_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_race_fkey FOREIGN KEY (race) REFERENCES public.races(id) ON DELETE CASCADE;


--
-- Name: untimed_players untimed_players_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.untimed_players
    ADD CONSTRAINT untimed_players_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

\unrestrict MHofyhdzZu0NvwVWOFH3zxRhS1wUBTbTgIzgv6fQhLbUzTowQhzw3ZsC45ECZaX

