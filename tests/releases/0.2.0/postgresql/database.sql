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
CREATE TABLE public.admin_actions (
    id bigint NOT NULL,
    done_at bigint NOT NULL,
    action text NOT NULL,
    target text NOT NULL,
    detail text NOT NULL,
    reason text NOT NULL
);
CREATE SEQUENCE public.admin_actions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.admin_actions_id_seq OWNED BY public.admin_actions.id;
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.entrants (
    tournament_serial bigint NOT NULL,
    player_id text NOT NULL,
    name text NOT NULL
);
CREATE TABLE public.mail_addresses (
    player_id text NOT NULL,
    id text NOT NULL,
    address text NOT NULL,
    address_key text NOT NULL,
    confirmed boolean NOT NULL,
    notices boolean NOT NULL,
    language text NOT NULL
);
CREATE TABLE public.matches (
    serial bigint NOT NULL,
    id text NOT NULL,
    mode text NOT NULL,
    ending text NOT NULL,
    ended_at bigint NOT NULL,
    record text NOT NULL,
    listed boolean,
    rated boolean
);
CREATE SEQUENCE public.matches_serial_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.matches_serial_seq OWNED BY public.matches.serial;
CREATE TABLE public.players (
    id text NOT NULL,
    name text,
    name_key text,
    password_hash text,
    request_id text,
    generation bigint NOT NULL,
    banned boolean NOT NULL,
    deleted boolean NOT NULL,
    mu double precision NOT NULL,
    sigma double precision NOT NULL,
    rated_matches integer NOT NULL,
    ladder integer,
    skeleton text,
    folded_skeleton text,
    registered_at bigint,
    recovery_hash text,
    former_name_key text,
    bot boolean,
    bot_token_hash text
);
CREATE TABLE public.push_subscriptions (
    id text NOT NULL,
    player_id text NOT NULL,
    generation bigint NOT NULL,
    endpoint text NOT NULL,
    p256dh text NOT NULL,
    auth text NOT NULL,
    language text NOT NULL,
    renewed_at bigint NOT NULL
);
CREATE TABLE public.reports (
    id bigint NOT NULL,
    made_at bigint NOT NULL,
    reporter_id text NOT NULL,
    reason text NOT NULL,
    player_id text NOT NULL,
    player_name text NOT NULL,
    match_id text NOT NULL,
    is_open boolean NOT NULL
);
CREATE SEQUENCE public.reports_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.reports_id_seq OWNED BY public.reports.id;
CREATE TABLE public.reviews (
    match_id text NOT NULL,
    format integer NOT NULL,
    contents bytea NOT NULL
);
CREATE TABLE public.seats (
    match_serial bigint NOT NULL,
    seat integer NOT NULL,
    player_id text,
    name text NOT NULL,
    place integer NOT NULL,
    score integer NOT NULL,
    resigned boolean NOT NULL,
    rating integer,
    rating_change integer,
    rating_limit text,
    quit_early boolean,
    new_wins integer
);
CREATE TABLE public.tournaments (
    serial bigint NOT NULL,
    id text NOT NULL,
    organiser_id text NOT NULL,
    listed boolean NOT NULL,
    contents text NOT NULL
);
CREATE SEQUENCE public.tournaments_serial_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.tournaments_serial_seq OWNED BY public.tournaments.serial;
ALTER TABLE ONLY public.admin_actions ALTER COLUMN id SET DEFAULT nextval('public.admin_actions_id_seq'::regclass);
ALTER TABLE ONLY public.matches ALTER COLUMN serial SET DEFAULT nextval('public.matches_serial_seq'::regclass);
ALTER TABLE ONLY public.reports ALTER COLUMN id SET DEFAULT nextval('public.reports_id_seq'::regclass);
ALTER TABLE ONLY public.tournaments ALTER COLUMN serial SET DEFAULT nextval('public.tournaments_serial_seq'::regclass);
INSERT INTO public.admin_actions VALUES (1, 1799449682816, 'ban', '96c0fe480d720198d5a3', 'banned', '');
INSERT INTO public.admin_actions VALUES (2, 1799449686683, 'rename', '1d4465814128f079f081', 'renamed -> new name', '');
INSERT INTO public.alembic_version VALUES ('0006');
INSERT INTO public.entrants VALUES (1, 'd8aa58473e6e5329ba8f', 'entrant 0');
INSERT INTO public.entrants VALUES (1, '4e7b6851546dcf524a60', 'entrant 1');
INSERT INTO public.entrants VALUES (1, 'f13fc40ba4e96e4d456a', 'entrant 2');
INSERT INTO public.entrants VALUES (1, 'ee1aebea8cff134013b3', 'entrant 3');
INSERT INTO public.mail_addresses VALUES ('f403c24d7f7f175764ef', 'd95fade51dd989e73637', 'mailed@example.org', 'mailed@example.org', true, true, 'en');
INSERT INTO public.mail_addresses VALUES ('835d9f288828bf415555', '251b728dafb35e1bb8ba', 'unconfirmed@example.org', 'unconfirmed@example.org', false, true, 'en');
INSERT INTO public.matches VALUES (1, 'd9dabff232e2e55d0225', 'ranked', 'resignation', 1799449666640, '{"format": 1, "match_id": "d9dabff232e2e55d0225", "players": [{"id": "c1e9c5351d1cd101b945"}, {"id": "ca9e7ff86cac3f33c481"}], "seed": "3a38ff9fe6dd0fd122ade62fcade14f831a5e39bd0d5938c19b9d7312acaa8e4", "seed_hash": "4f32d6da61196a75c264f000c6865ee9880c3baeacd6710ad768e3460b2eba51", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [2, 1]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["F6", "N15", "W4", "E5", "A16", "F14", "W11", "E12", "A9", "A11", "A3", "N11", "F10", "N5", "F3", "A4", "F16", "W16", "A15", "W5", "N2", "F2", "N12", "E3", "A7", "E9", "W7", "E2", "E13", "F15", "F9", "W8", "W10", "E16", "A13", "E10", "A14", "W6", "E11", "N13", "W12", "W2", "W9", "W1", "F1", "F8", "N16", "E8", "A12", "E7", "W15", "N1", "N10", "E14", "N14", "W3", "N6", "A1", "E15", "W13"], "item_deck": ["one-step", "hacking", "blessing", "plunder", "wild", "paralysis", "toys", "wild", "snack", "god-hand", "dine-and-dash", "dictatorship", "toll-dodge", "nitro", "magic-hand", "janken", "tribute", "soul-drake", "basic-income", "technician"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["E1", "E4", "N4", "F5", "A6", "F7", "A8", "A10", "F12", "F13"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["A2", "N3", "F4", "A5", "E6", "N7", "N8", "N9", "F11", "W14"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["roll =3", "go cw", "pass", "pass", "roll =6", "go cw", "pass", "roll =4", "pass", "roll =6", "pass", "roll =6", "pass", "resign p0"]}', false, false);
INSERT INTO public.matches VALUES (2, '48c39ef51d5f98c59289', 'ranked', 'resignation', 1799449667214, '{"format": 1, "match_id": "48c39ef51d5f98c59289", "players": [{"id": "c1e9c5351d1cd101b945"}, {"id": "ca9e7ff86cac3f33c481"}], "seed": "f3f3a74f9858d5c8aa8b606469ef74fcc4078fb4c3c4b2b9ce7ea5d6c046bed6", "seed_hash": "a0b180256775a58dcedd3f43f96ec016b9e70c96c317232fa30534905b921229", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [2, 1]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["E15", "A10", "A12", "F13", "F16", "A14", "F4", "W14", "A8", "A9", "W1", "F7", "W8", "F10", "E7", "N11", "N4", "W2", "E9", "W7", "N16", "N13", "F1", "N1", "F12", "F3", "E4", "N14", "E1", "A4", "F5", "W4", "E5", "W9", "A7", "N6", "W6", "W3", "F6", "W15", "W13", "N5", "W11", "E8", "A6", "F8", "F2", "F14", "E13", "E10", "N7", "E3", "A3", "F11", "W16", "N2", "E14", "W12", "A2", "A11"], "item_deck": ["blessing", "paralysis", "technician", "magic-hand", "snack", "toll-dodge", "soul-drake", "one-step", "basic-income", "hacking", "toys", "wild", "wild", "plunder", "nitro", "janken", "dine-and-dash", "tribute", "dictatorship", "god-hand"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["A1", "E6", "N9", "N10", "E12", "N12", "A13", "F15", "N15", "A16"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["E2", "N3", "W5", "A5", "N8", "F9", "W10", "E11", "A15", "E16"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["roll =4", "go cw", "pass", "roll =2", "go cw", "pass", "roll =1", "pass", "roll =6", "pass", "roll =5", "pass", "pass", "resign p0"]}', false, false);
INSERT INTO public.matches VALUES (3, '0738d15e445a61b97ebc', 'room', 'resignation', 1799449703771, '{"format": 1, "match_id": "0738d15e445a61b97ebc", "players": [{"id": "728e40e46feb0fa8a1fc"}, {"id": "0f7c34bb6821b607fae1"}], "seed": "5afaedfbe6847cba1f096bf2853dfdd9c8f37289f43b1953ce097884bf27dba7", "seed_hash": "a214c9e1cafa78ab7b1a8ab09f8703e72d9c80bff65a09ccd9790912904ddc56", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [1, 2]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["F1", "A5", "E15", "N13", "A4", "F3", "F5", "N16", "E6", "A14", "F11", "N7", "A12", "E12", "F13", "W13", "N11", "W15", "A2", "E9", "W4", "N2", "A8", "E11", "A10", "A9", "A3", "E8", "F9", "A13", "E16", "N8", "N15", "F12", "F2", "A7", "F14", "W11", "A16", "F7", "E1", "W16", "W1", "E5", "E2", "E14", "F8", "N14", "F15", "F10", "W8", "N9", "W6", "E10", "A11", "E13", "N10", "W9", "W3", "F4"], "item_deck": ["tribute", "dine-and-dash", "basic-income", "dictatorship", "magic-hand", "nitro", "snack", "wild", "hacking", "paralysis", "soul-drake", "toys", "technician", "toll-dodge", "plunder", "god-hand", "blessing", "janken", "wild", "one-step"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["N1", "W2", "N3", "W5", "N5", "F6", "A6", "W10", "N12", "A15"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["A1", "E3", "E4", "N4", "N6", "W7", "E7", "W12", "W14", "F16"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["resign p1"]}', false, false);
INSERT INTO public.matches VALUES (4, '212f12bdabf8e871c139', 'tournament', 'resignation', 1799449710054, '{"format": 1, "match_id": "212f12bdabf8e871c139", "players": [{"id": "ee1aebea8cff134013b3"}, {"id": "4e7b6851546dcf524a60"}], "seed": "20037ac95c20f4dfbd25d3a6e90d3487c5a1f3d3f4685571f97e6b2de4382849", "seed_hash": "442835f8f66c849f414e82f66ab62929cbb5e76937fe56f590ed2dae8483f68e", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [2, 1]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["W3", "W6", "N12", "N5", "F14", "A8", "F9", "W14", "A14", "N16", "W8", "W13", "F3", "W12", "A10", "N15", "E12", "F15", "F2", "N7", "E4", "N8", "N10", "A7", "A16", "W9", "A1", "A9", "F4", "N9", "N13", "E14", "A2", "W7", "N1", "F13", "W2", "A15", "E7", "F5", "E1", "E10", "F8", "E3", "N3", "W11", "N11", "W5", "F12", "A3", "E5", "A12", "N4", "E8", "A4", "W16", "A11", "E13", "W15", "A6"], "item_deck": ["nitro", "god-hand", "magic-hand", "wild", "toys", "one-step", "janken", "dine-and-dash", "wild", "plunder", "toll-dodge", "soul-drake", "snack", "technician", "basic-income", "dictatorship", "hacking", "tribute", "blessing", "paralysis"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["E2", "N2", "W4", "N6", "F10", "W10", "F11", "E11", "E15", "F16"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["F1", "W1", "A5", "F6", "E6", "F7", "E9", "A13", "N14", "E16"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["resign p0"]}', true, false);
INSERT INTO public.matches VALUES (5, 'aeeed7efe7660239370c', 'tournament', 'resignation', 1799449710043, '{"format": 1, "match_id": "aeeed7efe7660239370c", "players": [{"id": "f13fc40ba4e96e4d456a"}, {"id": "d8aa58473e6e5329ba8f"}], "seed": "59e5bf8211bc540defa32030dd55ab8ab61e475d6f3ce1d38db8a09eae3d9bd7", "seed_hash": "50ca734a49f01d0d4895272f454287fad87ca629d91abec68eeb90e69ae211ba", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [2, 1]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["E10", "E16", "W9", "F8", "W2", "E7", "W5", "W12", "W15", "N9", "F10", "F11", "N11", "E3", "W4", "A15", "N4", "W14", "W3", "A7", "A8", "W1", "F9", "N15", "E2", "E15", "F13", "A10", "N8", "W10", "F6", "F16", "W7", "A14", "N5", "F12", "F7", "W8", "A2", "F15", "N10", "N16", "F14", "E11", "W6", "A5", "E9", "E12", "E4", "A16", "W13", "N6", "A12", "F2", "A1", "A6", "E13", "E6", "W16", "E14"], "item_deck": ["plunder", "hacking", "dine-and-dash", "janken", "paralysis", "snack", "god-hand", "one-step", "magic-hand", "soul-drake", "toll-dodge", "nitro", "wild", "dictatorship", "basic-income", "blessing", "tribute", "technician", "wild", "toys"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["F1", "E1", "N1", "N2", "A3", "E5", "N7", "A9", "N12", "N14"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["F3", "N3", "F4", "A4", "F5", "E8", "W11", "A11", "A13", "N13"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["resign p0"]}', true, false);
INSERT INTO public.matches VALUES (6, 'f608b49bfdf1eba2922e', 'tournament', 'resignation', 1799449710596, '{"format": 1, "match_id": "f608b49bfdf1eba2922e", "players": [{"id": "4e7b6851546dcf524a60"}, {"id": "ee1aebea8cff134013b3"}], "seed": "d0106798f10215a0bce36c389de378639b6094d9e3d05f5f527455a31c250323", "seed_hash": "3f5e9e6f835569483d6c73244bedbeddb748798b998e5d916446dc891305cb38", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [1, 2]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["A12", "N14", "W1", "W5", "E11", "N13", "W12", "A14", "A11", "E3", "E14", "A7", "F6", "F12", "A10", "W4", "F3", "W13", "F10", "N10", "W8", "N12", "E15", "F15", "F2", "E12", "W3", "A6", "W16", "N9", "E16", "E13", "F11", "N15", "F13", "E7", "F1", "W15", "N8", "E2", "A8", "A4", "F16", "N1", "A3", "W11", "A5", "F7", "F4", "N7", "N6", "W10", "F14", "W2", "A15", "E6", "N16", "A1", "N5", "F9"], "item_deck": ["toys", "snack", "janken", "technician", "wild", "dine-and-dash", "nitro", "one-step", "paralysis", "hacking", "dictatorship", "magic-hand", "tribute", "basic-income", "toll-dodge", "plunder", "wild", "god-hand", "soul-drake", "blessing"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["A2", "N2", "N4", "W6", "W7", "W9", "A9", "E10", "N11", "A16"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["E1", "N3", "E4", "F5", "E5", "F8", "E8", "E9", "A13", "W14"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["resign p1"]}', false, false);
INSERT INTO public.players VALUES ('c1e9c5351d1cd101b945', 'south', 'south', '$argon2id$v=19$m=65536,t=3,p=1$vkypCjdsqMG+Sh3yVRqQvA$T2i3Gqur0QXTiqX8Ht5gnJ9DIygRt0aAFm00Z9DueJg', 'e88801eff20505c7c13948ab', 1799449666192, false, false, 21.136999339790798, 8.078791538438885, 2, 1443, 'south', 'south', 1799449666192, '4441baf22ebe53275fca69f6928980864aded60efc978569a2eb0cb588a46134', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('ca9e7ff86cac3f33c481', 'north', 'north', '$argon2id$v=19$m=65536,t=3,p=1$+1ksMT7fOAWt3A6EA8R4wg$J9mpxMC9gJWAb97l/6YnNaKnzkQ7vaxpovSWb7l3wcw', '75e270fe9d1445daf79d6526', 1799449665379, false, false, 28.863000660209202, 8.078791538438885, 2, 1557, 'north', 'north', 1799449665371, '20d2a0682c65d2922b1e39655f3dc47efccf3c024d86714e598fa364e8f3d005', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('4ff54e4a1c54a96f525f', 'Straße', 'strasse', '$argon2id$v=19$m=65536,t=3,p=1$YsaKwO4j9XdHR/CLCe0/5A$AsNp+p4ayqZyDdGkKrnG2ONK31p5Ms0XzqVnGAL2BJo', '4374d9532addb4268f90d602', 1799449671103, false, false, 25, 8.333333333333334, 0, NULL, 'strasse', 'strasse', 1799449671097, 'ab0722e47131ed6938b51dbaaa8edb6520063241391a10c10cca0c5385fdccb5', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('6769a99706874fa4f19a', 'WIDE', 'wide', '$argon2id$v=19$m=65536,t=3,p=1$C5Kk/1i+/McvHa40OmCHAw$xcYnrFJJkzpNnsh+rrKxIcHKxsofxHP6+PbBi6OrtqE', '2ad45bfa813abbf48b7c0ed8', 1799449671547, false, false, 25, 8.333333333333334, 0, NULL, 'wlde', 'wide', 1799449671543, '81af584086d2e26e641159ad2c76a00298ee45c2ac485b9aeaf86d668db9654d', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('eb7a8531ba8f33037f2d', 'ハンカク', 'ハンカク', '$argon2id$v=19$m=65536,t=3,p=1$AHbu+5mFu1GAOGpg9LiHnQ$jqiWLrGVx3PNtJsvCtGkS8pjEtP+HVTRlOpjrQObBKY', '5bd6f071d51d2405aa5bb54b', 1799449672071, false, false, 25, 8.333333333333334, 0, NULL, '八ン力ク', '八ン力ク', 1799449672063, '4be1b4bcd71fdd9eed9c856ce8d8d6e85474615f4ccc7edf02bb698b1edb07bd', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('412f7da18502cb9b86c4', 'Džemal', 'džemal', '$argon2id$v=19$m=65536,t=3,p=1$71uzxfrxESg5CzSA+kFeSw$uhlYr8mmgFzj1uGoDXkF8Lrzrc/3qEuh7AlRkdwP7yo', '434eb34526f5177c0180889b', 1799449672425, false, false, 25, 8.333333333333334, 0, NULL, 'dz̆ernal', 'dz̆ernal', 1799449672424, '414b2a2c153efaf5b125bc86c7a74a89ab27ed5379faad3bca777c6f417f8c18', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('7f829466cdff7890286d', 'İstanbul', 'i̇stanbul', '$argon2id$v=19$m=65536,t=3,p=1$wZs0Wfw8gp7yGdVvpCQzvw$eE1P6S8lD292SDLvH9ZoI2tqsW/Ldj6B14fIOTcY48k', 'a7a9bd7b260768e6ad9273c6', 1799449672851, false, false, 25, 8.333333333333334, 0, NULL, 'l̇stanbul', 'i̇stanbul', 1799449672846, 'f975068b10f8b79a6f517a577969dd5000f5b27a863fd6494f1acd5fed214176', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('130dd0a7ceaa24d051fa', 'ΟΔΟΣ', 'οδοσ', '$argon2id$v=19$m=65536,t=3,p=1$BkXxvBaWgyh0sTz56Hpbjw$ALfJSU/DNenLWHjuAqkynHO7jQOitG4Wnpms3wLOjOM', 'c39e76771391ac62d55387e2', 1799449673116, false, false, 25, 8.333333333333334, 0, NULL, 'oδoʃ', 'oẟoo', 1799449673115, '4184e875528dc8760a475ca13baf807e1428cf460cfbcacb45c59a26688ca120', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('1f59abc04e4decb0c1a5', '한글', '한글', '$argon2id$v=19$m=65536,t=3,p=1$2P1fXoVebozAkiPgu1d7JA$PC+unE0hHpa1Ae+mC1JVHPYDafziwi+UmbhVjOSeOYA', 'ad4e6d752d6c5c90f8af877a', 1799449673466, false, false, 25, 8.333333333333334, 0, NULL, '하ᄂᄀーᄅ', '하ᄂᄀーᄅ', 1799449673464, 'ddd401dc378761f63a3abf13eabf281afbdba490e199e20212bd6219ad616542', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('9a64011372f2d5b8e903', 'ɤʃƛ', 'ɤʃƛ', '$argon2id$v=19$m=65536,t=3,p=1$phWtLdzuksFLJMbKZjw3NQ$ebwo36mKKAwiEM9ZlE5j/2sZe3P7giQW/yT/RBb3ViQ', '15845a9fdaf81ffa2fe8d44a', 1799449673763, false, false, 25, 8.333333333333334, 0, NULL, 'ɤʃƛ', 'ɤʃƛ', 1799449673762, '35a306bb40fd28e14293b8bee60fb5a5615d7905741890cddee00c77768fc187', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('64f17ae95c29ea51821b', 'ᲛᲗᲐ', 'მთა', '$argon2id$v=19$m=65536,t=3,p=1$+AcApUrjVHdo4iHXx/6jKg$tDSt36433sAizaPLhoi/yX0EVzIcdMJ/eTMxdze2cxU', '92a3d6f8bd9edcc5831a7883', 1799449674081, false, false, 25, 8.333333333333334, 0, NULL, 'მთა', 'მთა', 1799449674080, '617f8483451161d04deff287feef63393d50e637433ed882490f47e6f3f9bb48', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('3be190177c9d1c2a2c41', 'Việt', 'việt', '$argon2id$v=19$m=65536,t=3,p=1$Rr68Srt8kn0k3BYM9aoV/Q$I91kNGSO8Ti9oZfUePh5F85m+ZkYdDJQTnBk5WafBKw', 'ca36cac94f78a439b402d1cd', 1799449674418, false, false, 25, 8.333333333333334, 0, NULL, 'việt', 'việt', 1799449674416, 'aaf194cc7bd70117e7ebeaffecd1528946bfa621e1ec1453b43082cb0b12f291', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('d24c61ebff99c36e0eb4', 'Shaky 🫨', 'shaky 🫨', '$argon2id$v=19$m=65536,t=3,p=1$eFyBdeLaGGzNH51ecvlQiw$clWw1+wvI/WJyJY0F8yizmar/xppsiUvabh6K5OUjV4', 'dee5f9b604bf75251efefd6c', 1799449674769, false, false, 25, 8.333333333333334, 0, NULL, 'shaky 🫨', 'shaky 🫨', 1799449674765, 'fca9051913cb505f88cd37052b183fa67cb6a9687c91b5afd4abae59647d38ca', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('32d7d39342b9487b56c5', 'Tired 🫩', 'tired 🫩', '$argon2id$v=19$m=65536,t=3,p=1$bg3nzlHQOdJglaRJ2IHaXg$66UWRyjj5xSs8Y86kVBXn1B9QyM6KNZD+aNj93UKKE0', 'f16d7ec2f562af4cbcd3ee9c', 1799449675112, false, false, 25, 8.333333333333334, 0, NULL, 'tired 🫩', 'tired 🫩', 1799449675107, '6d4e47e6afab0fa3710191c1277854ab229babe15f413f0a1d009a5245666c1a', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('1e75d16d83543a7d352e', 'Orca 🫍', 'orca 🫍', '$argon2id$v=19$m=65536,t=3,p=1$Ex9FKnyMOGiA91q6+4Jaqw$8lGZXLXIDzjvfKBd/93jD0P/dq3GyzzQqWB21a8MBCA', 'd0ad5c1bbd97fdd0e5f9063c', 1799449675467, false, false, 25, 8.333333333333334, 0, NULL, 'orca 🫍', 'orca 🫍', 1799449675462, 'ae1f767e9a38d88e5a508f42b8919a160f8cfe34df8158f497c801e2332b5ecd', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('7277f7f4d9ca06580262', '👩‍👩‍👧 Family', '👩👩👧 family', '$argon2id$v=19$m=65536,t=3,p=1$yzdEawp7RgtdLffMAqip+A$qyWSmx7sl71TbkFnYZT8j08MWnyC4XSV1r3Vyg9l84g', 'f65122b7271711ef0474cc63', 1799449675881, false, false, 25, 8.333333333333334, 0, NULL, '👩👩👧 farnily', '👩👩👧 farnily', 1799449675878, 'b32ef1a3e40fd3f03bf934f2ebc56149b00802b15235a96588bbaedd4be8888b', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('41ff950f8e7c4e28456f', 'blocker', 'blocker', '$argon2id$v=19$m=65536,t=3,p=1$6q89knJIM6eYJenOIzHDtA$0mDxPHTrnTcbqYsj9jxwa6ZKhwEZQjPi2NyGEOHRXpo', '830d6abe293299278032b816', 1799449676993, false, false, 25, 8.333333333333334, 0, NULL, 'blocker', 'blocker', 1799449676992, 'e3f2114878ed131208871371576e272dcd870e5929841025001b0d9c572732b0', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('48c104e2c3cb1a83f286', 'blocked', 'blocked', '$argon2id$v=19$m=65536,t=3,p=1$U0z7dnfJDYiU+l3oTXMRNg$p0LqHGOWITnZxUb53eHdDPLIVGMg/Usr5LIActiQmgU', 'c9700e809cef55d9ba9e9d54', 1799449677377, false, false, 25, 8.333333333333334, 0, NULL, 'blocked', 'blocked', 1799449677376, '7848e9efb74de5d134587835c616a3dc44c0ceb3b1e1df0595ea369ea03a7d18', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('0fe59f24ce01eaa8b1e5', NULL, NULL, NULL, NULL, 1799449679991, false, true, 25, 8.333333333333334, 0, NULL, NULL, NULL, 1799449677963, NULL, NULL, NULL, NULL);
INSERT INTO public.players VALUES ('575f908f0c4b712d2656', 'revoked', 'revoked', '$argon2id$v=19$m=65536,t=3,p=1$wmm+NcY+bp6G23QPwdNjAw$VyW/jVoc/j06nzPeBmWnn75u7EfczpRi0OOcxlXmM9I', '0e833c3f4a26944b9ed946c5', 1799449680058, false, false, 25, 8.333333333333334, 0, NULL, 'revoked', 'revoked', 1799449679083, 'df1304dee23aac5b9e8145ddc92b1be77dee616c8bb9aec23ded230f50e4d27e', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('96c0fe480d720198d5a3', 'banned', 'banned', '$argon2id$v=19$m=65536,t=3,p=1$XMa+AbTRW169BErjhNm9Uw$wu8XkxOFKt+eOtMwl/OQJsqxapFifI9y7O1hKa5vYXQ', 'f40249df05e47e4d02b88507', 1799449682792, true, false, 25, 8.333333333333334, 0, NULL, 'banned', 'banned', 1799449676227, 'de820e5453384f99fab1c5734c87e20861eebbf501d0b78b0f9400578268b7ad', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('1d4465814128f079f081', 'new name', 'new name', '$argon2id$v=19$m=65536,t=3,p=1$Kxd+eyd651Ar5V3IUFSE3g$aAOuH3BlLit+t32kpBSm6p/NSSX/Xupl9+H96fb1HQQ', 'f7f6916994aa79c66aea738a', 1799449676656, false, false, 25, 8.333333333333334, 0, NULL, 'new narne', 'new narne', 1799449676655, 'fa88648604ff6636e218beb4c8610342480e9e4dc21c5e36f356a2c0efc09e39', 'renamed', NULL, NULL);
INSERT INTO public.players VALUES ('f403c24d7f7f175764ef', 'mailed', 'mailed', '$argon2id$v=19$m=65536,t=3,p=1$I0idRTpAC3pLno9ZL0snjQ$hHy3dqlLdjXBA16CTpfrdatLqXmVxOiKD5glMDMkX7I', 'bd460ed5dd6fd338d2ede889', 1799449687786, false, false, 25, 8.333333333333334, 0, NULL, 'rnailed', 'rnailed', 1799449687782, 'ca5ee7b1e50f76719c66389028d1d6be13199356916685cd7bd473fec3493583', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('e8db12c08762899f61ae', 'first claim 0', 'first claim 0', '$argon2id$v=19$m=65536,t=3,p=1$8zY3XaXA7/7Whw4y4yzviQ$DKWm/uFfxlz/eq8usSj3PE7LR3dpcLf3StJlSJTxAS4', '26ff22dc9dd4e34729942617', 1799449692176, false, false, 25, 8.333333333333334, 0, NULL, 'first clairn o', 'first clairn o', 1799449692174, 'c1b696f711b55ac1b2544b55079c2a2d93458ae4f066b380dbaac37b01f4a94e', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('a0e367202b6eb4497a7b', 'first claim 1', 'first claim 1', '$argon2id$v=19$m=65536,t=3,p=1$8XnaMEwKrTDEry+oP1ArDA$sUnfkY7bK2bOeI6gxBMsx7Gg37eYh3x5wfy5ZS7mT6k', '13d588a7ffccfb92e99e058c', 1799449692711, false, false, 25, 8.333333333333334, 0, NULL, 'first clairn l', 'first clairn l', 1799449692707, 'bf4eab82a9a7f78ceacf9209b918514b2ecd16bfdd0bf08d76e2f9cd39646aeb', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('6538d8b48023916a0622', 'second claim 0', 'second claim 0', '$argon2id$v=19$m=65536,t=3,p=1$8q/ovurM7jfe18uR4bYSgQ$reVVZQGjRNIN/phWuEbtijZrUDTTx7C1jrwzX6duY7c', 'd58f654a93909f5d84fc2fdd', 1799449693356, false, false, 25, 8.333333333333334, 0, NULL, 'second clairn o', 'second clairn o', 1799449693352, 'c1ce2f6cf138a99bd06e4a730b56a6b1098f847ca48d4b291b8b7383fe23f1d4', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('caea096b658da924de0f', 'second claim 1', 'second claim 1', '$argon2id$v=19$m=65536,t=3,p=1$TwZ4b9BQerlYKbp4LJbJhg$rLEelwHFU/w5nWg3bJ973WCxBhKzaQR9qK7utwWFsaQ', 'b8abbcb6dde894da0e3be39f', 1799449693973, false, false, 25, 8.333333333333334, 0, NULL, 'second clairn l', 'second clairn l', 1799449693971, '2e6276581bfab30ec255519e57311d1cb3e8aa1cb772793ce301ffe777bdbc1e', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('04f1e8444b340d229e18', 'queue offer 0', 'queue offer 0', '$argon2id$v=19$m=65536,t=3,p=1$0keyRwkITkpi11B3V26djA$Aivm4hKsBCPAjnKDNT0TiAzmHRmG7Tjd+oFYQULsCOk', 'ebd1d1e9286a20823e53ac04', 1799449694403, false, false, 25, 8.333333333333334, 0, NULL, 'queue offer o', 'queue offer o', 1799449694403, 'ac8e42a1a8b3946eca77caf7edd9290e740c72fc122acd07f80835688b0d20db', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('03d4bd68caadd01abce6', 'queue offer 1', 'queue offer 1', '$argon2id$v=19$m=65536,t=3,p=1$VWQ1xCf5OPqRgtzxz+YF6A$UK7iLZmGE+BNXQzCh3JrCfCsWsr6g6IFo+ssoId3Go0', '57e3f7948cfe6f30b356efb5', 1799449695072, false, false, 25, 8.333333333333334, 0, NULL, 'queue offer l', 'queue offer l', 1799449695071, '7f1e877389879c3c124db819c47aecafad8352a3efebd009f46aa0dfbf72e2e7', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('711aa69e386f134582fb', 'offer host', 'offer host', '$argon2id$v=19$m=65536,t=3,p=1$pERFpSV7tL8oAS0m6EvkiA$7AnVpM6n3GxaQ0ttax9O4xrfL1gdx5LcOcPXs+yt3fE', '71030a72f2dda7bdbba9bc01', 1799449696176, false, false, 25, 8.333333333333334, 0, NULL, 'offer host', 'offer host', 1799449696175, '3b6226796cbaff44fa3e2dc47482ebc7ad0cc059ecf5494612019964377c1c07', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('23eed5e0b308e8d64f79', 'offer member', 'offer member', '$argon2id$v=19$m=65536,t=3,p=1$SJqSpLGCJbhUIXtxWw+xPA$T2Sw9AUEVm20E2+Kg7n/9Bd8j7NKJAXuWeQsrB1gxGM', 'd0999c524551adda1b239213', 1799449696737, false, false, 25, 8.333333333333334, 0, NULL, 'offer rnernber', 'offer rnernber', 1799449696733, '3dcfcb266b5296a22f5c1603b33061bfd4142d5cf052f9d296273f48d12f9f20', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('c0916e179be18e1c2993', 'open host', 'open host', '$argon2id$v=19$m=65536,t=3,p=1$pEZNvFLT2lD8sVVAlFUbSQ$XnlmBHFuOj4vdc9tihYvGtFLNM0xsDvzUIdPJIq8Zo4', '9dac2ce9248988039df06932', 1799449697211, false, false, 25, 8.333333333333334, 0, NULL, 'open host', 'open host', 1799449697210, 'fbaca15bdd076d95ca1266b2746ef72b962e8662d23c1be1f9d776f6d31fad9f', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('d28f30d3b309b21f5b79', 'open friend', 'open friend', '$argon2id$v=19$m=65536,t=3,p=1$lU+pmQ6ClW6o0OQBWQGlWQ$9QqRnrvgaS1rGkaJlDc2t1HudG97RSvF8Cl2q/zYIYo', '072b008e0a8c6aa81f2246f1', 1799449697684, false, false, 25, 8.333333333333334, 0, NULL, 'open friend', 'open friend', 1799449697683, 'cc0eabff5d71aa473fb23156b739127606255967be20f93124335e1a284ff3d5', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('ecdd462da986c943c59a', 'removed', 'removed', '$argon2id$v=19$m=65536,t=3,p=1$7+iSntD6pcKe+WYPJkQw+Q$BI048AxXaT+4FpTj7f6vz0BaycL+tvdWmwuyBeoqA2Y', '36a25f77fb571028cc521b00', 1799449698095, false, false, 25, 8.333333333333334, 0, NULL, 'rernoved', 'rernoved', 1799449698092, '4c0806af7ab3e25e0535c2824e9a3d60292ce14eca1fe9e4b2d3106e647d794d', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('5e4e552abdf5150dabaa', 'listed host', 'listed host', '$argon2id$v=19$m=65536,t=3,p=1$lZp3+b1FLVkB1BUbtOKEAQ$CF6DHABIMsrgg+SZu3OYS8NWdSb+fw2iqO2Glx0dqho', 'd27ef29f0c65440f0c7ab2e0', 1799449698605, false, false, 25, 8.333333333333334, 0, NULL, 'listed host', 'listed host', 1799449698603, '95c6dca252a5b4603f088dcb1911e8e917ab5de16e07cd87006ce3e85a02d4b5', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('835d9f288828bf415555', 'unconfirmed', 'unconfirmed', '$argon2id$v=19$m=65536,t=3,p=1$MRnnH37WAsaFJsIpJXdE1A$yROb9nwjm44KcJSW+otbn0oeOUXQKxhtd4CLKg4RfVY', '5dd28f88886af6694537fa7c', 1799449705676, false, false, 25, 8.333333333333334, 0, NULL, 'unconfirrned', 'unconfirrned', 1799449705670, 'd8cc7cbf589c00d20780079d65921404ac91708caf773431f5bc9ef978a3ad73', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('0a0052242fabe96a5411', 'program', 'program', '$argon2id$v=19$m=65536,t=3,p=1$ZqzcfUNOMjCG31ueOP8Xfw$hR1zmxHnUtXT90Jwf0MYI6mwgp05H/tzm3Usslg3vkM', 'c257b389abc5985d24950e30', 1799449707121, false, false, 25, 8.333333333333334, 0, NULL, 'prograrn', 'prograrn', 1799449706651, '667a7c52f9e5f547d0f6bef2152bfff119a10f4cc3955a72a0113874bf1382dd', NULL, true, '90aabe21f424c628a39716981128b2a4ea6a49da5659471852896a7e6107aaa0');
INSERT INTO public.players VALUES ('d8aa58473e6e5329ba8f', 'entrant 0', 'entrant 0', '$argon2id$v=19$m=65536,t=3,p=1$ATrQm09UsQ+DMl96OqVrjQ$pNben5awst2FGy+klpiyCyvrZCHQRAoqRhHPI3GtdA8', '1e34eefb093c3046bb280926', 1799449707642, false, false, 25, 8.333333333333334, 0, NULL, 'entrant o', 'entrant o', 1799449707641, 'e029251d4200f9aa87deaf524084a9c837c9a69ef8219c3f4bd3e1ac16ff8b4a', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('4e7b6851546dcf524a60', 'entrant 1', 'entrant 1', '$argon2id$v=19$m=65536,t=3,p=1$7yswqqHsERDW69p7OFb81A$SIzEeTTohMuRVibNatJv80QAnKgK6NTqGnHLFtTs6+4', '3493a20ca422e5c08ef826db', 1799449708265, false, false, 25, 8.333333333333334, 0, NULL, 'entrant l', 'entrant l', 1799449708263, 'b42c1351bf8b76cc171fc92a773b1f13dc64f8e3027aa11d47409a3a912e673e', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('f13fc40ba4e96e4d456a', 'entrant 2', 'entrant 2', '$argon2id$v=19$m=65536,t=3,p=1$//wSNF9EX7+d8zWXZZQhig$LElkEAzB9sp3kQE+fTtjxK7WUiVcAmUG8INzTEtWAMc', 'aea801ab1e01f582e9db5731', 1799449708963, false, false, 25, 8.333333333333334, 0, NULL, 'entrant 2', 'entrant 2', 1799449708963, '501a47a77e54bd25a34b077887254ea80e2f89e8313ca64f098cc6fcc395f4c5', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('ee1aebea8cff134013b3', 'entrant 3', 'entrant 3', '$argon2id$v=19$m=65536,t=3,p=1$xre4OMOWeNsenCxPHE+goA$GFGqmOvKu4AWR47eyqrnA+ZT3KJKlwGfl3soaWDsWjg', 'c5eb24b261c9a4b72c6f62f4', 1799449709543, false, false, 25, 8.333333333333334, 0, NULL, 'entrant 3', 'entrant 3', 1799449709542, '0b01e7202aa65bdbc710f570fbe8f6de3fe59d611bacc2baa0241792240d2cce', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('bf5143bb325d4656dd45', 'format 1 east', 'format 1 east', '$argon2id$v=19$m=65536,t=3,p=1$ZanT9NopSVn90s0Z7vD8Dg$LEEm6tqY8mqrqnRzH/j4FRGfMY24Nrq0fqZ92Ykoyv0', '6187a9311a13f38ee3956afe', 1799449711438, false, false, 25, 8.333333333333334, 0, NULL, 'forrnat l east', 'forrnat l east', 1799449711436, '2162456bf0291d4c895ab4541d3831ef0b798396df2a87eb42371d219d50274d', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('1d514241ada7b25b1cee', 'format 1 west', 'format 1 west', '$argon2id$v=19$m=65536,t=3,p=1$CCJGKFOVFmwHtdrGe1g9MQ$8/y4BYqRSN2MNBPn45IBwqv+PlG8+AWjL0SzRlnYJdE', 'a601632e713f1fa1342415d8', 1799449711889, false, false, 25, 8.333333333333334, 0, NULL, 'forrnat l west', 'forrnat l west', 1799449711888, '0cdb894501cc163e37ed4acb511f14041596cea98af3825da86c0532063a9a53', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('5b73685fe64a755a9849', 'inviting host', 'inviting host', '$argon2id$v=19$m=65536,t=3,p=1$6r8n/s1fEwgVG3jFUmM8iw$HLOv3axICcX1HxA7q4TGi5aojT/tuvDf9bL1CNOyOsU', 'bc06396fec6cd5c93e05ccd6', 1799449699175, false, false, 25, 8.333333333333334, 0, NULL, 'inviting host', 'inviting host', 1799449699173, '28b346a77a2b38547e96ad1a90ead2e41b305ddc8fc6bd0d8dfff034819eb9e4', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('c8c6b89825ec19439cc9', 'invited', 'invited', '$argon2id$v=19$m=65536,t=3,p=1$ULGT6+uSxEpsw09rbsHbeQ$KgffmFtbico1Gor1sAkG6s3w4RQxrh6j045XPE6r4Fs', '9374d89861b3e7138b129d83', 1799449699827, false, false, 25, 8.333333333333334, 0, NULL, 'invited', 'invited', 1799449699825, 'a68e17af22ef48b135c9e4906bfc114e52ce52e932acef91e1da089f8f9675f7', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('7b608313d12998346412', 'decliner', 'decliner', '$argon2id$v=19$m=65536,t=3,p=1$HkyvF5L22DqKFBHof3SwVw$sbRbVmeWX+4YtBxpLHXhDJu5empypLCeHjWV5EZWC5A', 'bede2bc28cb93e0f6d8c1341', 1799449700505, false, false, 25, 8.333333333333334, 0, NULL, 'decliner', 'decliner', 1799449700504, '0be4fdfa1c616f9d615097c0a22bf72e776d3a32d1cfa88c98a9547395014a80', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('c73fb3d8437ae0bcd16f', 'withdrawn', 'withdrawn', '$argon2id$v=19$m=65536,t=3,p=1$nkwnXE1j4NnfNGtZnbeOHQ$uOrw7NgCTybevubU7RKB0kGkR1EVXmumdbQZmYpbZdo', '42c063b74e37ccedb4c3e47c', 1799449701132, false, false, 25, 8.333333333333334, 0, NULL, 'withdrawn', 'withdrawn', 1799449701130, '31dc7e2e7202aea0f2cd322155dd214135bc8ff87913263f6c643dd2d2e6b130', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('aafcdc19e9406cfa89ca', 'playing host', 'playing host', '$argon2id$v=19$m=65536,t=3,p=1$AXnFsprL/+18wHc46pQQ/Q$Ll9TDSLPnBzVWZSRkypnzQwwX+MN4jb5c2BUWuiRoeM', '397677e423f4bbfb58c5927d', 1799449701734, false, false, 25, 8.333333333333334, 0, NULL, 'playing host', 'playing host', 1799449701730, '26c7f622ff7a4db7a293020b862708cbbb7906c4155e8601b8daea3a0832bcfb', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('2fb1d02bd6ea00da4830', 'playing friend', 'playing friend', '$argon2id$v=19$m=65536,t=3,p=1$OOgGQ3DH/kmu1V8qq1EuBA$BQjgma6rxWo/FfTVM4tqURDtOigKFJ2zXvn1d3lh9Qo', 'f01b6b9f5ee8443d3dae2a60', 1799449702228, false, false, 25, 8.333333333333334, 0, NULL, 'playing friend', 'playing friend', 1799449702227, '6a8b227607d4ac2e347a6dc32248d64ffb8f72d079da46e30baafc59d02c8ac2', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('728e40e46feb0fa8a1fc', 'rematch host', 'rematch host', '$argon2id$v=19$m=65536,t=3,p=1$MF31D0JYbIzE0vTD47O6rw$f768uz3JXmha6C6ri1EtsdZWq+u4zxci/6abTJ6Qv+A', '7788d2f141975465500c79d2', 1799449702856, false, false, 25, 8.333333333333334, 0, NULL, 'rernatch host', 'rernatch host', 1799449702855, 'b06d2ed3ec72d2471a1035fa883c2d8739b51860ee4b5371fe85e9b203f6bcdc', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('0f7c34bb6821b607fae1', 'rematch friend', 'rematch friend', '$argon2id$v=19$m=65536,t=3,p=1$7wIiQciPbnEUucBmLGZ12A$frewLB57RIVTnHTQ95VE6RaoulCG3VkcZxIkSF8ykCg', 'a98964967a27d7bc33626a63', 1799449703576, false, false, 25, 8.333333333333334, 0, NULL, 'rernatch friend', 'rernatch friend', 1799449703572, '059c3da14483d1e03fc7f6a92848010c67cf1fd902ae8b9fa51adb77c287f92a', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('f10d3dcb1232f16832fa', 'unarchived winner', 'unarchived winner', '$argon2id$v=19$m=65536,t=3,p=1$TDf5IZhigSApj+rbBJ0+9Q$cRKbQnTMgorBlBugrUoNYp6c6Qw/K4/vzHkk01679ek', '51de94ee02a3488966b7f520', 1799449714413, false, false, 25, 8.333333333333334, 0, NULL, 'unarchived winner', 'unarchived winner', 1799449714412, 'e574461b463d57b5fedcb3f51650f076fd3449b7f59fb4175d090190eb862635', NULL, NULL, NULL);
INSERT INTO public.players VALUES ('4e10d182093b6caec982', 'unarchived loser', 'unarchived loser', '$argon2id$v=19$m=65536,t=3,p=1$8+FVRHlAc14+rR/AEg7Rpw$wPrhj2JzcbLrYDqbS20awYG3KBWRYLC+GNTAZrdjXtw', '9e5d507a238e59415f3bf741', 1799449715019, false, false, 25, 8.333333333333334, 0, NULL, 'unarchived loser', 'unarchived loser', 1799449715011, '866a2ce5d9f6619c7c46825467b7edc9362ebe8bad88bbe2044d802ca7d03d9a', NULL, NULL, NULL);
INSERT INTO public.push_subscriptions VALUES ('a290e76c24c8f178cd048ed1d128ef32', 'f403c24d7f7f175764ef', 1799449687786, 'https://127.0.0.1:36539/push/LzaoPTTduxUn2zCBiAVStHcE4po', 'BEcviMnIo_iB3qjhm8FXd60M8T_wPWM_d2cvahR3WkNtwo5rR5Jat70Zkpbqi9jgTSbdPGLpA5YV3LnuFyprgaU', 'r9lPoGaJ6pFI3S_htnm53A', 'en', 1799449688579);
INSERT INTO public.reports VALUES (1, 1799449670639, 'c1e9c5351d1cd101b945', 'cheating', '', '', '48c39ef51d5f98c59289', true);
INSERT INTO public.reviews VALUES ('d9dabff232e2e55d0225', 1, '\x0a1212102bf3fba314c9e03faa1908b8d66dde3f0a1408041210df9b83c0fadadf3f1132be9f8212e03f0a1408071210cb2763300a38df3f1a6ccee7fa63e03f0a1408091210fc2995bd93f9de3f026b35213683e03f0a14080b121097e7636c58fbdc3f340ccec95382e13f0a14080d1210d6b6da23d174df3f95a4126e9745e03f0a14080e12100000000000000000000000000000f03f1226091f2ec466ddebe03f11a0918625ebdb93bf1992f9970dfe4ce0bf28053100000000a89b973f122f09c3a377324528de3f1180918625ebdb933f1992f9970dfe4ce03f21000000000000f03f28033100000000069ca53f');
INSERT INTO public.seats VALUES (1, 0, 'c1e9c5351d1cd101b945', 'south', 2, 2000, true, 1469, -31, NULL, false, -1);
INSERT INTO public.seats VALUES (1, 1, 'ca9e7ff86cac3f33c481', 'north', 1, 2000, false, 1531, 31, NULL, false, 1);
INSERT INTO public.seats VALUES (2, 0, 'c1e9c5351d1cd101b945', 'south', 2, 2000, true, 1443, -26, NULL, false, -1);
INSERT INTO public.seats VALUES (2, 1, 'ca9e7ff86cac3f33c481', 'north', 1, 2000, false, 1557, 26, NULL, false, 1);
INSERT INTO public.seats VALUES (3, 0, '728e40e46feb0fa8a1fc', 'rematch host', 1, 2000, false, NULL, NULL, NULL, false, 0);
INSERT INTO public.seats VALUES (3, 1, '0f7c34bb6821b607fae1', 'rematch friend', 2, 2000, true, NULL, NULL, NULL, true, 0);
INSERT INTO public.seats VALUES (4, 0, 'ee1aebea8cff134013b3', 'entrant 3', 2, 2000, true, NULL, NULL, NULL, true, 0);
INSERT INTO public.seats VALUES (4, 1, '4e7b6851546dcf524a60', 'entrant 1', 1, 2000, false, NULL, NULL, NULL, false, 0);
INSERT INTO public.seats VALUES (5, 0, 'f13fc40ba4e96e4d456a', 'entrant 2', 2, 2000, true, NULL, NULL, NULL, true, 0);
INSERT INTO public.seats VALUES (5, 1, 'd8aa58473e6e5329ba8f', 'entrant 0', 1, 2000, false, NULL, NULL, NULL, false, 0);
INSERT INTO public.seats VALUES (6, 0, '4e7b6851546dcf524a60', 'entrant 1', 1, 2000, false, NULL, NULL, NULL, false, 0);
INSERT INTO public.seats VALUES (6, 1, 'ee1aebea8cff134013b3', 'entrant 3', 2, 2000, true, NULL, NULL, NULL, true, 0);
INSERT INTO public.tournaments VALUES (1, '90b5b961df4f0d4630c4', 'd8aa58473e6e5329ba8f', true, '{"format":1,"id":"90b5b961df4f0d4630c4","organiser":{"id":"d8aa58473e6e5329ba8f","name":"","guest":false},"choices":{"name":"finished tournament","seats":2,"round_count":1,"clock":{"per_decision":3600000,"reserve":0},"rules":{},"rated":false,"listed":true,"bots_admitted":false},"starts_at":1799449709821,"lapses_at":1800659309564,"entrants":[{"player":{"id":"d8aa58473e6e5329ba8f","name":"","guest":false},"status":"active"},{"player":{"id":"4e7b6851546dcf524a60","name":"","guest":false},"status":"active"},{"player":{"id":"f13fc40ba4e96e4d456a","name":"","guest":false},"status":"active"},{"player":{"id":"ee1aebea8cff134013b3","name":"","guest":false},"status":"active"}],"barred":[],"rounds":[{"tables":[{"match_id":"aeeed7efe7660239370c","player_ids":["d8aa58473e6e5329ba8f","f13fc40ba4e96e4d456a"],"quits":{"f13fc40ba4e96e4d456a":"resigned"},"places":[1,2]},{"match_id":"212f12bdabf8e871c139","player_ids":["4e7b6851546dcf524a60","ee1aebea8cff134013b3"],"quits":{"ee1aebea8cff134013b3":"resigned"},"places":[1,2]}],"byes":[],"busy":[]}],"break_ends":1799449710236,"cancelled":false,"finished":true,"told":"tournament_ended"}');
SELECT pg_catalog.setval('public.admin_actions_id_seq', 2, true);
SELECT pg_catalog.setval('public.matches_serial_seq', 6, true);
SELECT pg_catalog.setval('public.reports_id_seq', 1, true);
SELECT pg_catalog.setval('public.tournaments_serial_seq', 1, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.admin_actions
    ADD CONSTRAINT pk_admin_actions PRIMARY KEY (id);
ALTER TABLE ONLY public.entrants
    ADD CONSTRAINT pk_entrants PRIMARY KEY (tournament_serial, player_id);
ALTER TABLE ONLY public.mail_addresses
    ADD CONSTRAINT pk_mail_addresses PRIMARY KEY (player_id);
ALTER TABLE ONLY public.matches
    ADD CONSTRAINT pk_matches PRIMARY KEY (serial);
ALTER TABLE ONLY public.players
    ADD CONSTRAINT pk_players PRIMARY KEY (id);
ALTER TABLE ONLY public.push_subscriptions
    ADD CONSTRAINT pk_push_subscriptions PRIMARY KEY (id);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT pk_reports PRIMARY KEY (id);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT pk_reviews PRIMARY KEY (match_id);
ALTER TABLE ONLY public.seats
    ADD CONSTRAINT pk_seats PRIMARY KEY (match_serial, seat);
ALTER TABLE ONLY public.tournaments
    ADD CONSTRAINT pk_tournaments PRIMARY KEY (serial);
ALTER TABLE ONLY public.mail_addresses
    ADD CONSTRAINT uq_mail_addresses_id UNIQUE (id);
ALTER TABLE ONLY public.matches
    ADD CONSTRAINT uq_matches_id UNIQUE (id);
ALTER TABLE ONLY public.players
    ADD CONSTRAINT uq_players_name_key UNIQUE (name_key);
ALTER TABLE ONLY public.tournaments
    ADD CONSTRAINT uq_tournaments_id UNIQUE (id);
CREATE INDEX ix_entrants_player_id ON public.entrants USING btree (player_id, tournament_serial);
CREATE INDEX ix_mail_addresses_address_key ON public.mail_addresses USING btree (address_key);
CREATE INDEX ix_players_folded_skeleton ON public.players USING btree (folded_skeleton);
CREATE INDEX ix_players_former_name_key ON public.players USING btree (former_name_key);
CREATE INDEX ix_players_ladder ON public.players USING btree (ladder, id);
CREATE INDEX ix_players_skeleton ON public.players USING btree (skeleton);
CREATE INDEX ix_push_subscriptions_player_id ON public.push_subscriptions USING btree (player_id);
CREATE INDEX ix_reports_reporter_id ON public.reports USING btree (reporter_id);
CREATE INDEX ix_seats_player_id ON public.seats USING btree (player_id, match_serial);
ALTER TABLE ONLY public.entrants
    ADD CONSTRAINT fk_entrants_tournament_serial FOREIGN KEY (tournament_serial) REFERENCES public.tournaments(serial);
ALTER TABLE ONLY public.mail_addresses
    ADD CONSTRAINT fk_mail_addresses_player_id FOREIGN KEY (player_id) REFERENCES public.players(id);
ALTER TABLE ONLY public.push_subscriptions
    ADD CONSTRAINT fk_push_subscriptions_player_id FOREIGN KEY (player_id) REFERENCES public.players(id);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT fk_reviews_match_id FOREIGN KEY (match_id) REFERENCES public.matches(id);
ALTER TABLE ONLY public.seats
    ADD CONSTRAINT fk_seats_match_serial FOREIGN KEY (match_serial) REFERENCES public.matches(serial);
