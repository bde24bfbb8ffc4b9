--
-- PostgreSQL database dump
--

\restrict RfWMDw4CqPHMaGDzZAY4Q1o5Nl5od1lAqFyvdsHdi6ni4CYfyo6roS76SgymA51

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

SET default_tablespace = '';

SET default_table_access_method = heap;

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
-- Name: entrants; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.entrants (
    race bigint NOT NULL,
    player bigint NOT NULL,
    lane bigint NOT NULL,
    server bigint NOT NULL,
    ready bigint NOT NULL,
    rival_rating bigint DEFAULT 0 NOT NULL,
    rival_deviation bigint DEFAULT 0 NOT NULL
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
    board text NOT NULL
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
    deviation bigint NOT NULL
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
    ended_at bigint NOT NULL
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
    bot_moves bytea DEFAULT '\x'::bytea NOT NULL
);


--
-- Name: ratings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ratings (
    player bigint NOT NULL,
    rating bigint NOT NULL,
    deviation bigint NOT NULL,
    volatility bigint NOT NULL,
    races bigint NOT NULL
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
    deviation bigint NOT NULL
);


--
-- Name: retired_names; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.retired_names (
    form_hash text NOT NULL,
    player bigint NOT NULL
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
    revision bigint NOT NULL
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
-- Data for Name: admin_log; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.admin_log (id, made_at, admin, admin_key, command, target, detail, player, reason) FROM stdin;
1099511627801	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	invite	1-o	3 uses, until 2036-12-22 12:06 UTC	0	
1099511627802	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	remove	1-a	eve, 3x3, score 180	1099511627784	a script
1099511627803	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	rename	eve	to evelyn	1099511627784	
1099511627804	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	ban	joe	until further notice	1099511627787	rude
1099511627805	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	ban	192.0.2.0/24	until further notice	0	
1099511627806	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	revoke	bob		1099511627781	
1099511627807	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	hide	cellar		0	
1099511627808	1799064366000	boss	SHA256:XMZ+G1uiTudnz77x68Y76ASR4li0Cyi2wY0/zwY/VyM	announce	Races on Fridays	pinned	0	
\.


--
-- Data for Name: bans; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.bans (target, ends_at, reason) FROM stdin;
1-b	0	rude
192.0.2.0/24	0	
\.


--
-- Data for Name: best_places; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.best_places (player, mode, place) FROM stdin;
1099511627777	classic	1
1099511627777	6x6	1
1099511627781	retro	1
1099511627781	step	1
1099511627787	5x5	1
\.


--
-- Data for Name: credentials; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.credentials (credential, player, added_at) FROM stdin;
SHA256:18X0UN2F20oCJfVsuvLj3ZgpVIxtNeKpuCIo1v+4Pdc	1099511627777	1799064000000
SHA256:pOFYONeRL07H3T9tf0FhwK1slkJs5kvkcnOnf+vGgXA	1099511627781	1799064000000
SHA256:q2Nj63IKurDix8ffZ/VfGtyeGVpcAOEXGfvPC7i0PPA	1099511627784	1799064000000
SHA256:dkTbYo6dXIRkuoIamh4Jd5gEyZ3w10BJnssmgT1lOS0	1099511627787	1799064003000
\.


--
-- Data for Name: entrants; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.entrants (race, player, lane, server, ready, rival_rating, rival_deviation) FROM stdin;
1099511627791	1099511627777	0	1	1	1500000	350000
1099511627791	1099511627781	1	1	1	1500000	350000
1099511627795	1099511627781	0	1	1	0	0
1099511627795	1099511627777	1	1	1	0	0
\.


--
-- Data for Name: erased_scores; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.erased_scores (game, kind, event, started_at, score, scored_at, moves, board) FROM stdin;
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (server, number, "position", made_at, body) FROM stdin;
1	1	1	1798613325859	[{"kind":"profile","player":1099511627777,"name":"ada","private":false},{"kind":"settings","player":1099511627777,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"classic\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1099511627778},{"kind":"score","slot":["solo",0,"classic"],"day":20822,"player":1099511627777,"game":1099511627778,"score":1292,"scored_at":1799064000000,"moves":134,"max_exponent":7}]
1	2	2	1798613325924	[{"kind":"offer","asker":1099511627777,"invited":null,"strength":[1500000,350000],"server":1,"session":10,"made_at":1799064000000}]
1	3	3	1798613325939	[{"kind":"profile","player":1099511627781,"name":"bob","private":false},{"kind":"settings","player":1099511627781,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"retro\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1099511627783},{"kind":"score","slot":["solo",0,"step"],"day":20822,"player":1099511627781,"game":1099511627782,"score":1344,"scored_at":1799064000000,"moves":39,"max_exponent":8},{"kind":"score","slot":["solo",0,"retro"],"day":20822,"player":1099511627781,"game":1099511627783,"score":176,"scored_at":1799064000000,"moves":40,"max_exponent":6}]
1	4	4	1798613325944	[{"kind":"race","id":1099511627791,"room":null,"seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","starts_at":1799064003000,"expected":0,"entrants":[{"player":1099511627777,"server":1,"ready":true,"finished":false,"rival":[1500000,350000],"rating_change":null},{"player":1099511627781,"server":1,"ready":true,"finished":false,"rival":[1500000,350000],"rating_change":null}],"rated":true,"settled":false,"series":null,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[],"bot":0,"bot_moves":""},{"kind":"offer_closed","player":1099511627777},{"kind":"offer_closed","player":1099511627781}]
1	5	5	1798613325972	[{"kind":"profile","player":1099511627784,"name":"eve","private":false},{"kind":"profile","player":1099511627787,"name":"joe","private":false},{"kind":"profile","player":1099511627789,"name":"sue","private":false},{"kind":"settings","player":1099511627787,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"5x5\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1099511627788},{"kind":"settings","player":1099511627784,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"3x3\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1099511627786},{"kind":"settings","player":1099511627777,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"6x6\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1099511627793},{"kind":"settings","player":1099511627789,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"classic\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1099511627790},{"kind":"settings","player":1099511627781,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"retro\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1099511627794},{"kind":"score","slot":["solo",0,"6x6"],"day":20822,"player":1099511627777,"game":1099511627779,"score":6144,"scored_at":1799064000000,"moves":400,"max_exponent":9},{"kind":"score","slot":["daily",20822,"classic"],"day":20822,"player":1099511627777,"game":1099511627780,"score":700,"scored_at":1799064000000,"moves":90,"max_exponent":6},{"kind":"score","slot":["daily",20822,"classic"],"day":20822,"player":1099511627784,"game":1099511627785,"score":96,"scored_at":1799064000000,"moves":19,"max_exponent":4},{"kind":"score","slot":["solo",0,"3x3"],"day":20822,"player":1099511627784,"game":1099511627786,"score":180,"scored_at":1799064000000,"moves":32,"max_exponent":5},{"kind":"score","slot":["solo",0,"5x5"],"day":20822,"player":1099511627787,"game":1099511627788,"score":632,"scored_at":1799064000000,"moves":79,"max_exponent":6},{"kind":"score","slot":["daily",20822,"classic"],"day":20822,"player":1099511627789,"game":1099511627790,"score":188,"scored_at":1799064000000,"moves":31,"max_exponent":5}]
1	6	6	1798613326017	[{"kind":"score","slot":["solo",0,"retro"],"day":20822,"player":1099511627781,"game":1099511627783,"score":176,"scored_at":1799064000000,"moves":40,"max_exponent":6},{"kind":"score","slot":["race",1099511627791,"classic"],"day":20822,"player":1099511627777,"game":1099511627793,"score":12,"scored_at":1799064003000,"moves":8,"max_exponent":2},{"kind":"run_finished","race":1099511627791,"player":1099511627777},{"kind":"run_finished","race":1099511627791,"player":1099511627781}]
1	7	7	1798613326034	[{"kind":"race","id":1099511627791,"room":null,"seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","starts_at":1799064003000,"expected":0,"entrants":[{"player":1099511627777,"server":1,"ready":true,"finished":true,"rival":[1500000,350000],"rating_change":[1500000,[1662311,290319]]},{"player":1099511627781,"server":1,"ready":true,"finished":true,"rival":[1500000,350000],"rating_change":[1500000,[1337689,290319]]}],"rated":true,"settled":true,"series":null,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[],"bot":0,"bot_moves":""}]
1	8	8	1798613326053	[{"kind":"race","id":1099511627795,"room":"club","seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","starts_at":null,"expected":0,"entrants":[{"player":1099511627781,"server":1,"ready":false,"finished":false,"rival":null,"rating_change":null}],"rated":false,"settled":false,"series":1099511627795,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[],"bot":0,"bot_moves":""}]
1	9	9	1798613326066	[{"kind":"race","id":1099511627795,"room":"club","seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","starts_at":null,"expected":0,"entrants":[{"player":1099511627781,"server":1,"ready":false,"finished":false,"rival":null,"rating_change":null},{"player":1099511627777,"server":1,"ready":false,"finished":false,"rival":null,"rating_change":null}],"rated":false,"settled":false,"series":1099511627795,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[],"bot":0,"bot_moves":""}]
1	10	10	1798613326074	[{"kind":"race","id":1099511627795,"room":"club","seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","starts_at":null,"expected":0,"entrants":[{"player":1099511627781,"server":1,"ready":true,"finished":false,"rival":null,"rating_change":null},{"player":1099511627777,"server":1,"ready":false,"finished":false,"rival":null,"rating_change":null}],"rated":false,"settled":false,"series":1099511627795,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[],"bot":0,"bot_moves":""}]
1	11	11	1798613326079	[{"kind":"race","id":1099511627795,"room":"club","seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","starts_at":1799064186000,"expected":0,"entrants":[{"player":1099511627781,"server":1,"ready":true,"finished":false,"rival":null,"rating_change":null},{"player":1099511627777,"server":1,"ready":true,"finished":false,"rival":null,"rating_change":null}],"rated":false,"settled":false,"series":1099511627795,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[],"bot":0,"bot_moves":""}]
1	12	12	1798613326243	[{"kind":"settings","player":1099511627777,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"6x6\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1099511627796},{"kind":"settings","player":1099511627781,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"retro\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":null}","last_game":1099511627797},{"kind":"score","slot":["race",1099511627795,"classic"],"day":20822,"player":1099511627781,"game":1099511627797,"score":28,"scored_at":1799064186000,"moves":12,"max_exponent":3},{"kind":"run_finished","race":1099511627795,"player":1099511627777},{"kind":"run_finished","race":1099511627795,"player":1099511627781}]
1	13	13	1798613326251	[{"kind":"race","id":1099511627795,"room":"club","seed":"BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=","starts_at":1799064186000,"expected":0,"entrants":[{"player":1099511627781,"server":1,"ready":true,"finished":true,"rival":null,"rating_change":null},{"player":1099511627777,"server":1,"ready":true,"finished":true,"rival":null,"rating_change":null}],"rated":false,"settled":true,"series":1099511627795,"first_host":null,"host_due_by":0,"last_runners":[],"locked_to":[],"removed":[],"wins":[[1099511627781,1]],"bot":0,"bot_moves":""}]
1	14	14	1798613326475	[{"kind":"profile","player":1099511627777,"name":"小明","private":false}]
1	15	15	1798613326482	[{"kind":"profile","player":1099511627777,"name":"小明","private":true}]
1	16	16	1798613326501	[{"kind":"deleted","player":1099511627789,"was_linked":false}]
1	17	17	1798613326517	[{"kind":"admitted","credential":"SHA256:q2Nj63IKurDix8ffZ/VfGtyeGVpcAOEXGfvPC7i0PPA"}]
1	18	18	1798613326537	[{"kind":"unranked","game":1099511627786},{"kind":"reranked","player":1099511627784,"scores":[{"slot":["daily",20822,"classic"],"day":20822,"player":1099511627784,"game":1099511627785,"score":96,"scored_at":1799064000000,"moves":19,"max_exponent":4},{"slot":["daily",20822,"classic"],"day":20822,"player":1099511627784,"game":1099511627785,"score":96,"scored_at":1799064000000,"moves":19,"max_exponent":4}]},{"kind":"news","player":1099511627784}]
1	19	19	1798613326546	[{"kind":"profile","player":1099511627784,"name":"evelyn","private":false},{"kind":"news","player":1099511627784}]
1	20	20	1798613326551	[{"kind":"banned","target":"1-b","until":null,"reason":"rude"}]
1	21	21	1798613326554	[{"kind":"banned","target":"192.0.2.0/24","until":null}]
1	22	22	1798613326558	[{"kind":"revoked","credential":"SHA256:pOFYONeRL07H3T9tf0FhwK1slkJs5kvkcnOnf+vGgXA","reason":null}]
1	23	23	1798613326564	[{"kind":"room_hidden","room":"cellar"}]
1	24	24	1798613326570	[{"kind":"pinned","text":"Races on Fridays","made_at":1799064366000,"until":null}]
1	25	25	1798613326581	[{"kind":"settings","player":1099511627777,"preferences":"{\\"animation\\":null,\\"ascii\\":null,\\"depth\\":null,\\"keys\\":\\"qwerty\\",\\"language\\":null,\\"mode\\":\\"6x6\\",\\"mouse\\":true,\\"offers\\":true,\\"theme\\":\\"light\\"}","last_game":1099511627796},{"kind":"score","slot":["race",1099511627791,"classic"],"day":20822,"player":1099511627777,"game":1099511627793,"score":12,"scored_at":1799064003000,"moves":8,"max_exponent":2},{"kind":"score","slot":["race",1099511627795,"classic"],"day":20822,"player":1099511627781,"game":1099511627797,"score":28,"scored_at":1799064186000,"moves":12,"max_exponent":3},{"kind":"score","slot":["bot",0,"classic"],"day":20822,"player":1099511627777,"game":1099511627798,"score":12,"scored_at":1799064366000,"moves":3,"max_exponent":3},{"kind":"run_finished","race":1099511627791,"player":1099511627777},{"kind":"run_finished","race":1099511627791,"player":1099511627781},{"kind":"run_finished","race":1099511627795,"player":1099511627777},{"kind":"run_finished","race":1099511627795,"player":1099511627781}]
\.


--
-- Data for Name: fastest; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.fastest (player, mode, exponent, ms, game) FROM stdin;
1099511627777	classic	7	0	1099511627778
1099511627781	step	7	0	1099511627782
1099511627781	step	8	0	1099511627782
1099511627777	6x6	7	0	1099511627779
1099511627777	6x6	8	0	1099511627779
1099511627777	6x6	9	0	1099511627779
\.


--
-- Data for Name: first_results; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.first_results (race, player, started_at, game, place, score, rating_before, rating_after, deviation) FROM stdin;
\.


--
-- Data for Name: follows; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.follows (player, friend, ahead_in) FROM stdin;
1099511627777	1099511627781	retro step
\.


--
-- Data for Name: former_names; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.former_names (player, name, ended_at) FROM stdin;
1099511627777	ada	1799064366000
1099511627784	eve	1799064366000
\.


--
-- Data for Name: games; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.games (id, player, kind, event, mode, rules, seed, standing, started_at, epoch, server, ended, score, moves, board, scored_at, played_ms, won_ms, tail_at, tail) FROM stdin;
1099511627778	1099511627777	solo	0	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	0	0	1	1292	134	\\x02030201010504030301020701020602	1799064000000	0	0	134	\\x
1099511627782	1099511627781	solo	0	step	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	0	0	1	1344	39	\\x07060802040102010607050803020407	1799064000000	0	0	39	\\x
1099511627779	1099511627777	solo	0	6x6	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	0	0	0	6144	400	\\x020001020301000000000608000000000009000000000004000000000002000001000000	1799064000000	0	0	400	\\x
1099511627780	1099511627777	daily	20822	classic	1	\\x57626895c1a9bf071192ad05186ebaf3ffabef4b752b72b9655af89550e88fb1	0	1799064000000	0	0	1	700	90	\\x01020401030401020506050102040102	1799064000000	0	0	90	\\x
1099511627785	1099511627784	daily	20822	classic	1	\\x57626895c1a9bf071192ad05186ebaf3ffabef4b752b72b9655af89550e88fb1	0	1799064000000	0	0	0	96	19	\\x01010402000000040000010200000000	1799064000000	0	0	0	\\x02030002010300020103000201030002010300
1099511627788	1099511627787	solo	0	5x5	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	0	0	0	632	79	\\x00010503010000030406000001050101000002020000000000	1799064000000	0	0	0	\\x01030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300
1099511627783	1099511627781	solo	0	retro	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064000000	16777217	0	0	176	40	\\x01020102000002060000040300000001	1799064000000	0	0	0	\\x02010300020103000201030002010300020103000201030002010300020103000201030002010300
1099511627786	1099511627784	solo	0	3x3	1	\\x0707070707070707070707070707070707070707070707070707070707070707	3	1799064000000	0	0	1	180	32	\\x010302030203010501	1799064000000	0	0	32	\\x
1099511627793	1099511627777	race	1099511627791	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064003000	0	0	1	12	8	\\x02000000020100000202000001000001	1799064003000	0	0	8	\\x
1099511627794	1099511627781	race	1099511627791	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064003000	0	0	1	0	0	\\x00000001000000000000000000010000	1799064003000	0	0	0	\\x
1099511627796	1099511627777	race	1099511627795	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064186000	0	0	1	0	0	\\x00000001000000000000000000010000	1799064186000	0	0	0	\\x
1099511627797	1099511627781	race	1099511627795	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064186000	0	0	1	28	12	\\x02010000020100000302000002000100	1799064186000	0	0	12	\\x
1099511627798	1099511627777	bot	0	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064366000	0	0	1	12	3	\\x00000003000000010000000100000000	1799064366000	0	0	3	\\x
1099511627799	1099511627777	bot	0	classic	1	\\x0707070707070707070707070707070707070707070707070707070707070707	0	1799064366000	0	0	0	0	1	\\x01000000000200000000000001000000	1799064366000	0	0	0	\\x02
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
1099511627800	8749f8625153d035683ca24a0c5ede23526aa49107b1e66acbe68bb9ab13c9da	1799064366000	2113560366000	3	1	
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
1099511627787	127.0.0.1	1799064003000
1099511627784	127.0.0.1	1799064003000
1099511627781	127.0.0.1	1799064366000
1099511627777	127.0.0.1	1799280000000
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
SHA256:q2Nj63IKurDix8ffZ/VfGtyeGVpcAOEXGfvPC7i0PPA	0		1799064366000	1099511627800
SHA256:pOFYONeRL07H3T9tf0FhwK1slkJs5kvkcnOnf+vGgXA	1		1799064366000	0
\.


--
-- Data for Name: news; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.news (player, kind, event, mode, other, game, place, total, made_at, seen, reason) FROM stdin;
1099511627777	race	1099511627791	classic	1099511627777	0	1	2	1799064183000	1	
1099511627781	race	1099511627791	classic	1099511627781	0	2	2	1799064183000	1	
1099511627777	race	1099511627795	classic	1099511627777	0	2	2	1799064366000	1	
1099511627781	race	1099511627795	classic	1099511627781	0	1	2	1799064366000	1	
1099511627784	removed	1099511627786	classic	1099511627784	0	180	0	1799064366000	0	a script
1099511627784	renamed	0	classic	1099511627784	0	0	0	1799064366000	0	
\.


--
-- Data for Name: pieces; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pieces (game, starts_at, moves) FROM stdin;
1099511627778	0	\\x0201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000203000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103
1099511627782	0	\\x020103000201030002010300020103000201030002010300020103000201030002010300020103
1099511627779	0	\\x02010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300
1099511627780	0	\\x020300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103000201030002010300020103
1099511627786	0	\\x0203000201030002010300020103000201030002010300020103000201030002
1099511627793	0	\\x0202020202020202
1099511627797	0	\\x020202020202020202020202
1099511627798	0	\\x020003
\.


--
-- Data for Name: pinned; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pinned (id, line, made_at, ends_at) FROM stdin;
1	Races on Fridays	1799064366000	0
\.


--
-- Data for Name: players; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.players (id, name, upper_form, lower_form, name_locked, private, preferences, last_game, seen_at) FROM stdin;
1099511627787	joe	joe	joe	0	0	{"mode":"5x5"}	1099511627788	1799064003000
1099511627781	bob	bob	bob	0	0	{"mode":"retro"}	1099511627797	1799064366000
1099511627784	evelyn	evelyn	evelyn	1	0	{"mode":"3x3"}	1099511627786	1799064003000
1099511627777	小明	小明	小明	0	1	{"mode":"6x6","theme":"light"}	1099511627796	1799280000000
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
1099511627777	0	0	0	1099511627796 1099511627793 1099511627778
\.


--
-- Data for Name: puzzles; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.puzzles (player, mode, board, game, number, played, missed, due) FROM stdin;
1099511627777	classic	4,8,4,2/2,32,16,8/8,2,4,128/4,64,2,2	1099511627778	134	3	0	0
1099511627777	classic	0,0,2,0/2,32,16,0/4,64,2,32/2,16,8,2	1099511627778	82	3	0	0
\.


--
-- Data for Name: races; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.races (id, room, open, seed, starts_at, expected, rated, settled, series, first_host, host_due_by, last_runners, locked_to, removed, bot, bot_moves) FROM stdin;
1099511627791		0	\\x0707070707070707070707070707070707070707070707070707070707070707	1799064003000	0	1	1	0	0	0	[]	[]	[]	0	\\x
1099511627795	club	1	\\x0707070707070707070707070707070707070707070707070707070707070707	1799064186000	0	0	1	1099511627795	0	0	[]	[]	[]	0	\\x
\.


--
-- Data for Name: ratings; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ratings (player, rating, deviation, volatility, races) FROM stdin;
1099511627777	1662311	290319	59999675	1
1099511627781	1337689	290319	59999675	1
\.


--
-- Data for Name: results; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.results (race, player, started_at, game, place, score, rating_before, rating_after, deviation) FROM stdin;
1099511627791	1099511627777	1799064003000	1099511627793	1	12	1500000	1662311	290319
1099511627791	1099511627781	1799064003000	1099511627794	2	0	1500000	1337689	290319
1099511627795	1099511627777	1799064186000	1099511627796	2	0	0	0	0
1099511627795	1099511627781	1799064186000	1099511627797	1	28	0	0	0
\.


--
-- Data for Name: retired_names; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.retired_names (form_hash, player) FROM stdin;
85262adf74518bbb70c7cb94cd6159d91669e5a81edf1efebd543eadbda9fa2b	1099511627784
\.


--
-- Data for Name: schemas; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.schemas (version, oldest_known) FROM stdin;
3	3
4	3
5	3
6	3
\.


--
-- Data for Name: servers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.servers (id, token, known_schema, lease_until, writes, events) FROM stdin;
1	2320594449413560018	6	-1798613326583	35	25
2	8028256360629845406	6	-1798613326793	0	0
\.


--
-- Data for Name: site; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.site (schema_version, secret, servers, revision) FROM stdin;
6	\\xf8df2af645b7ff668cdf9c02957dd7a7004206df53a4583a03dbf7e25474be67	2	0
\.


--
-- Data for Name: untimed_players; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.untimed_players (player, queued_at) FROM stdin;
\.


--
-- Name: events_position_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.events_position_seq', 25, true);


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
-- Name: credentials credentials_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_pkey PRIMARY KEY (credential);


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
-- Name: admin_log_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX admin_log_by_time ON public.admin_log USING btree (made_at, id);


--
-- Name: admin_log_of_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX admin_log_of_player ON public.admin_log USING btree (player);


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

CREATE INDEX erased_scores_of_event ON public.erased_scores USING btree (kind, event);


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
-- Name: games_by_merit; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX games_by_merit ON public.games USING btree (player, kind, mode, score DESC, scored_at, started_at, ended, standing) WHERE ((ended = 1) AND (standing = 0));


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
-- Name: races_by_start; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX races_by_start ON public.races USING btree (starts_at);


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
-- Name: ratings_best_first; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ratings_best_first ON public.ratings USING btree (rating DESC, player, deviation);


--
-- Name: results_of_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_of_player ON public.results USING btree (player, started_at, race, place);


--
-- Name: untimed_players_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX untimed_players_by_time ON public.untimed_players USING btree (queued_at);


--
-- Name: best_places best_places_player_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.best_places
    ADD CONSTRAINT best_places_player_fkey FOREIGN KEY (player) REFERENCES public.players(id) ON DELETE CASCADE;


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

\unrestrict RfWMDw4CqPHMaGDzZAY4Q1o5Nl5od1lAqFyvdsHdi6ni4CYfyo6roS76SgymA51

