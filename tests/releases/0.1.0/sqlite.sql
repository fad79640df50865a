BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE matches (
	serial INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	mode TEXT NOT NULL, 
	ending TEXT NOT NULL, 
	ended_at BIGINT NOT NULL, 
	record TEXT NOT NULL, 
	CONSTRAINT pk_matches PRIMARY KEY (serial), 
	CONSTRAINT uq_matches_id UNIQUE (id)
);
INSERT INTO "matches" VALUES(1,'23659e91da0f2684ea37','ranked','resignation',1798189542948,'{"format": 1, "match_id": "23659e91da0f2684ea37", "players": [{"id": "f9ed5bfee3211c254e83"}, {"id": "308f2bcb91dc2ba29062"}], "seed": "454dbfbc0a917ef2ff62e43b92fe0bc733572d420093121bd9b4e7e7e304a8ac", "seed_hash": "0cc0cbb5c3bfe4790d4aadbfd2981313a24aedf6fe0d554ede2f1e4b6eb4a746", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [1, 2]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["W2", "F13", "A12", "E12", "N2", "W12", "N7", "E3", "E15", "F12", "W14", "A1", "N9", "W13", "E8", "N8", "E14", "F7", "N14", "W9", "A11", "W6", "N4", "F1", "E4", "W15", "A7", "E5", "W5", "F2", "W10", "E2", "F10", "E6", "W16", "A5", "W3", "N5", "N13", "A2", "A13", "F11", "W8", "A4", "E7", "N6", "N12", "E9", "E10", "A6", "F14", "W4", "F4", "F9", "A8", "A15", "F16", "E1", "E16", "E11"], "item_deck": ["basic-income", "dictatorship", "tribute", "plunder", "wild", "wild", "janken", "snack", "toys", "one-step", "magic-hand", "god-hand", "paralysis", "nitro", "soul-drake", "toll-dodge", "hacking", "technician", "dine-and-dash", "blessing"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["N1", "F3", "F8", "A9", "A10", "W11", "E13", "A14", "F15", "A16"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["W1", "A3", "N3", "F5", "F6", "W7", "N10", "N11", "N15", "N16"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["roll =1", "go cw", "pass", "roll =6", "resign p1"]}');
CREATE TABLE players (
	id TEXT NOT NULL, 
	name TEXT, 
	name_key TEXT, 
	password_hash TEXT, 
	request_id TEXT, 
	generation BIGINT NOT NULL, 
	banned BOOLEAN NOT NULL, 
	deleted BOOLEAN NOT NULL, 
	mu DOUBLE NOT NULL, 
	sigma DOUBLE NOT NULL, 
	rated_matches INTEGER NOT NULL, 
	ladder INTEGER, 
	CONSTRAINT pk_players PRIMARY KEY (id), 
	CONSTRAINT uq_players_name_key UNIQUE (name_key)
);
INSERT INTO "players" VALUES('f9ed5bfee3211c254e83','北','北','$argon2id$v=19$m=65536,t=3,p=1$OJqFpocXy6L8HMeoFj1tmQ$+HH2O4NsZWGZg71KvXnKb5/XL0aggj4uL0y4bnXRZnI','7b84edbd4a19718f9b7c5ff8',1798189538685,0,0,2.70834895800782398116e+01,8.20249170773871227879e+00,1,1531);
INSERT INTO "players" VALUES('308f2bcb91dc2ba29062','South','south','$argon2id$v=19$m=65536,t=3,p=1$sBv8fAsWGgJ46Ng2JljOpA$VkwjLv41CISGyqKmihWmIeOeofYXoaGJTkssnieOMaI','2d1490c5639abaf6b56444ef',1798189539743,0,0,2.29165104199217601883e+01,8.20249170773871227879e+00,1,1469);
INSERT INTO "players" VALUES('bccbbc963ce604a04a92','Host','host','$argon2id$v=19$m=65536,t=3,p=1$QiaSQYpe7v1DnGS15/rR0g$+ZckwYcyQWPMWG/U18pKG+JHAAGJ9ICq7c5H+OuCSJ8','bfd8cb43fc4d6d2c0f889e83',1798189542540,0,0,25.0,8.33333333333333392545e+00,0,NULL);
CREATE TABLE seats (
	match_serial INTEGER NOT NULL, 
	seat INTEGER NOT NULL, 
	player_id TEXT, 
	name TEXT NOT NULL, 
	place INTEGER NOT NULL, 
	score INTEGER NOT NULL, 
	resigned BOOLEAN NOT NULL, 
	rating INTEGER, 
	rating_change INTEGER, 
	CONSTRAINT pk_seats PRIMARY KEY (match_serial, seat), 
	CONSTRAINT fk_seats_match_serial FOREIGN KEY(match_serial) REFERENCES matches (serial)
);
INSERT INTO "seats" VALUES(1,0,'f9ed5bfee3211c254e83','北',1,2000,0,1531,31);
INSERT INTO "seats" VALUES(1,1,'308f2bcb91dc2ba29062','South',2,2000,1,1469,-31);
CREATE INDEX ix_players_ladder ON players (ladder, id);
CREATE INDEX ix_seats_player_id ON seats (player_id, match_serial);
COMMIT;
