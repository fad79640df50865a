BEGIN TRANSACTION;
CREATE TABLE admin_actions (
	id INTEGER NOT NULL, 
	done_at BIGINT NOT NULL, 
	action TEXT NOT NULL, 
	target TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	CONSTRAINT pk_admin_actions PRIMARY KEY (id)
);
INSERT INTO "admin_actions" VALUES(1,1799449607952,'ban','9fb26b64cb548a367a65','banned','');
INSERT INTO "admin_actions" VALUES(2,1799449610427,'rename','7d593d7709b5958ee943','renamed -> new name','');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE entrants (
	tournament_serial INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT pk_entrants PRIMARY KEY (tournament_serial, player_id), 
	CONSTRAINT fk_entrants_tournament_serial FOREIGN KEY(tournament_serial) REFERENCES tournaments (serial)
);
INSERT INTO "entrants" VALUES(1,'fb4903d653741efeee4d','entrant 0');
INSERT INTO "entrants" VALUES(1,'2019e2f6a0b4b9dc8cc1','entrant 1');
INSERT INTO "entrants" VALUES(1,'59ba6c6c8901c796daba','entrant 2');
INSERT INTO "entrants" VALUES(1,'ad110658e3aedad97fc3','entrant 3');
CREATE TABLE mail_addresses (
	player_id TEXT NOT NULL, 
	id TEXT NOT NULL, 
	address TEXT NOT NULL, 
	address_key TEXT NOT NULL, 
	confirmed BOOLEAN NOT NULL, 
	notices BOOLEAN NOT NULL, 
	language TEXT NOT NULL, 
	CONSTRAINT pk_mail_addresses PRIMARY KEY (player_id), 
	CONSTRAINT uq_mail_addresses_id UNIQUE (id), 
	CONSTRAINT fk_mail_addresses_player_id FOREIGN KEY(player_id) REFERENCES players (id)
);
INSERT INTO "mail_addresses" VALUES('8d52528f8641fe4e7822','acfcb094797f12f158a2','mailed@example.org','mailed@example.org',1,1,'en');
INSERT INTO "mail_addresses" VALUES('eb0f7119e91f7b446cd5','c54cdb6444f401277b6c','unconfirmed@example.org','unconfirmed@example.org',0,1,'en');
CREATE TABLE matches (
	serial INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	mode TEXT NOT NULL, 
	ending TEXT NOT NULL, 
	ended_at BIGINT NOT NULL, 
	record TEXT NOT NULL, listed BOOLEAN, rated BOOLEAN, 
	CONSTRAINT pk_matches PRIMARY KEY (serial), 
	CONSTRAINT uq_matches_id UNIQUE (id)
);
INSERT INTO "matches" VALUES(1,'82399a31304f7cffcf4c','ranked','resignation',1799449586172,'{"format": 1, "match_id": "82399a31304f7cffcf4c", "players": [{"id": "7ae0b4e2b48afde414e4"}, {"id": "6f894c4080fc29436775"}], "seed": "6b125a6e6523e7e11fc8d6b09ac189702d6a25b7ea9f18888f245bb6f0522ead", "seed_hash": "9fadab4e1b87423b2e48caecf19bc32d6aefe6b59d80f68e3db140d4f59ff0dd", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [1, 2]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["W5", "A14", "E2", "A5", "A16", "W11", "A6", "W13", "N14", "W15", "N8", "W2", "A1", "F6", "W6", "N15", "F8", "W16", "A10", "F4", "W8", "A11", "N13", "E11", "F12", "N10", "A13", "A3", "N3", "F13", "F10", "N16", "F15", "E6", "A4", "N7", "E8", "A2", "N4", "F7", "E3", "E5", "N9", "F11", "W14", "N11", "N6", "A9", "W7", "E9", "E12", "E13", "F2", "N2", "E14", "E7", "E4", "W10", "A7", "F9"], "item_deck": ["hacking", "one-step", "tribute", "basic-income", "plunder", "soul-drake", "toll-dodge", "dictatorship", "magic-hand", "nitro", "wild", "technician", "blessing", "dine-and-dash", "god-hand", "toys", "janken", "snack", "wild", "paralysis"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["F1", "W1", "E1", "N1", "W4", "N5", "E10", "W12", "A12", "F14"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["F3", "W3", "F5", "A8", "W9", "N12", "E15", "A15", "F16", "E16"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["roll =2", "go cw", "pass", "roll =3", "go cw", "pass", "pass", "roll =4", "pass", "roll =3", "pass", "roll =2", "pass", "resign p1"]}',0,0);
INSERT INTO "matches" VALUES(2,'6cc408070d3308868c63','ranked','resignation',1799449587016,'{"format": 1, "match_id": "6cc408070d3308868c63", "players": [{"id": "7ae0b4e2b48afde414e4"}, {"id": "6f894c4080fc29436775"}], "seed": "1bbefeee43a6e193c6ff0e0e06177f33147a4a8ecea84904f563051a1b4c0d65", "seed_hash": "7748cb4fb58c36206da86a48785139d7867749bc443ac1254e6265e486c947e4", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [1, 2]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["A16", "E5", "F13", "N8", "F9", "W14", "E8", "E3", "W1", "W7", "W2", "N13", "E15", "F6", "A6", "F16", "A13", "E6", "F4", "F5", "E12", "E11", "N4", "W8", "F15", "N11", "N14", "N10", "F7", "E14", "F12", "A7", "E16", "E9", "W4", "F11", "F1", "A5", "A14", "W11", "A15", "F8", "N5", "E7", "W12", "E2", "A12", "N1", "W15", "W9", "W6", "A4", "F2", "A9", "E10", "N9", "W5", "W16", "A8", "E4"], "item_deck": ["god-hand", "dine-and-dash", "soul-drake", "magic-hand", "snack", "technician", "wild", "wild", "toll-dodge", "tribute", "blessing", "one-step", "janken", "toys", "hacking", "plunder", "dictatorship", "nitro", "basic-income", "paralysis"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["A2", "N2", "F3", "N3", "N7", "A10", "N12", "W13", "F14", "N16"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["E1", "A1", "W3", "A3", "N6", "F10", "W10", "A11", "E13", "N15"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["roll =6", "go cw", "pass", "roll =1", "go cw", "pass", "roll =5", "pass", "roll =3", "pass", "roll =4", "pass", "resign p1"]}',0,0);
INSERT INTO "matches" VALUES(3,'db3ff48a91655c6c936f','room','resignation',1799449628028,'{"format": 1, "match_id": "db3ff48a91655c6c936f", "players": [{"id": "2b351c7625b76ff22610"}, {"id": "10c41a43ead5caff6677"}], "seed": "62ad8bb616125b5bdfef4f896c668482441040c73bc02f4e85b080e478f0cbb7", "seed_hash": "e6b7450707d7de3c581888cbf9dc8c149a11f2c40989644632e3719ea63ec6a1", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [2, 1]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["W1", "N14", "E16", "N2", "N6", "W9", "F1", "W8", "A2", "F9", "A6", "F10", "N12", "W3", "A11", "E1", "W4", "A5", "N7", "N4", "F11", "N9", "E6", "N11", "A4", "A15", "W2", "N5", "E2", "F15", "W15", "A7", "W11", "F13", "E8", "E5", "N8", "N13", "N3", "A13", "E12", "E14", "F8", "A8", "E4", "F12", "E15", "W5", "F5", "W14", "E3", "F3", "A1", "W12", "A10", "W16", "E11", "W6", "F16", "E7"], "item_deck": ["janken", "toll-dodge", "god-hand", "blessing", "dine-and-dash", "magic-hand", "hacking", "plunder", "soul-drake", "snack", "nitro", "toys", "wild", "paralysis", "wild", "technician", "one-step", "tribute", "basic-income", "dictatorship"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["A3", "F4", "F7", "A9", "E10", "N10", "E13", "A14", "A16", "N16"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["N1", "F2", "F6", "W7", "E9", "W10", "A12", "W13", "F14", "N15"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["resign p0"]}',0,0);
INSERT INTO "matches" VALUES(4,'8693ab54b18aade9279c','tournament','resignation',1799449637426,'{"format": 1, "match_id": "8693ab54b18aade9279c", "players": [{"id": "59ba6c6c8901c796daba"}, {"id": "fb4903d653741efeee4d"}], "seed": "1b0c24a3ffdd6f1762c9dfbb2c0bf8f12fdfdb60700f8c03b79fe1761f619d1d", "seed_hash": "63d3bbe2a84b1909f9b3f243f6c85d5dfed27a922c88f28b2e555c71964daf11", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [2, 1]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["E16", "E5", "F6", "A16", "E11", "E4", "A11", "N3", "E10", "N9", "A12", "F15", "N12", "W16", "A6", "E12", "W7", "A8", "A14", "W9", "A15", "E8", "F4", "W8", "E14", "W6", "W15", "N1", "F14", "N11", "F13", "F9", "F10", "A4", "A13", "F8", "W11", "N13", "F11", "A10", "W5", "A9", "F2", "F16", "A3", "W2", "W3", "N2", "N16", "E3", "F5", "F1", "N7", "W14", "W12", "N15", "F12", "E2", "N10", "A7"], "item_deck": ["blessing", "soul-drake", "tribute", "nitro", "technician", "snack", "one-step", "plunder", "basic-income", "god-hand", "paralysis", "toll-dodge", "hacking", "wild", "toys", "janken", "wild", "dine-and-dash", "dictatorship", "magic-hand"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["W1", "A1", "W4", "N4", "N5", "E6", "N6", "F7", "E7", "W13"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["E1", "A2", "F3", "A5", "N8", "E9", "W10", "E13", "N14", "E15"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["resign p0"]}',1,0);
INSERT INTO "matches" VALUES(5,'d94f3cdd1ce4f5cd7e69','tournament','resignation',1799449637390,'{"format": 1, "match_id": "d94f3cdd1ce4f5cd7e69", "players": [{"id": "ad110658e3aedad97fc3"}, {"id": "2019e2f6a0b4b9dc8cc1"}], "seed": "ecdffd2c37405e4a771f68131ecc3918798f4c29b418f982233b78d014176e0e", "seed_hash": "f0a6555268b5acbc35ca9526782de17ac3fc4b116e5bf926ed8a05952f8f1c40", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [2, 1]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["E16", "N10", "F5", "W11", "W12", "W16", "F2", "E15", "E1", "N16", "F10", "E10", "F6", "F16", "E7", "F1", "F12", "N12", "A15", "W4", "F4", "A12", "N3", "E12", "E3", "A2", "N2", "W14", "F13", "W3", "E13", "A1", "A16", "W15", "F7", "W8", "W5", "N6", "W9", "N15", "W10", "E4", "E14", "W7", "W6", "E5", "F9", "N13", "N4", "A5", "A11", "E8", "E11", "F15", "W13", "N1", "F3", "N8", "N11", "A3"], "item_deck": ["dictatorship", "wild", "snack", "wild", "plunder", "paralysis", "blessing", "basic-income", "hacking", "tribute", "toys", "one-step", "janken", "nitro", "magic-hand", "dine-and-dash", "god-hand", "toll-dodge", "soul-drake", "technician"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["W2", "E2", "A4", "N5", "A7", "N7", "E9", "N9", "A10", "A14"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["W1", "E6", "A6", "F8", "A8", "A9", "F11", "A13", "F14", "N14"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["resign p0"]}',1,0);
INSERT INTO "matches" VALUES(6,'f551216ebfc01cdcbed2','tournament','resignation',1799449638076,'{"format": 1, "match_id": "f551216ebfc01cdcbed2", "players": [{"id": "ad110658e3aedad97fc3"}, {"id": "fb4903d653741efeee4d"}], "seed": "f03558612281b6048d0ac67c04586871e253963b1499872bbbba40390eaf2db0", "seed_hash": "11e4f1b545f754afa66c84c6b7f871f4b2b567c73a2aafeb68116f6be149cb53", "result": {"ending": "resignation", "scores": [2000, 2000], "places": [2, 1]}, "rules": {}, "position": {"turn": 0, "blessed": null, "deck": ["F6", "A10", "A12", "N4", "E1", "W5", "N15", "N10", "E8", "F1", "W11", "N7", "W12", "A3", "W10", "E2", "E11", "E7", "A7", "A11", "N11", "W13", "N14", "E6", "A2", "N2", "F4", "E5", "A15", "W15", "N3", "E9", "E4", "F10", "N9", "E15", "E16", "A1", "A4", "N5", "W16", "A9", "N6", "N8", "F8", "F7", "W9", "F9", "N1", "F5", "A14", "N16", "E12", "E10", "F15", "W1", "W8", "W14", "E13", "F3"], "item_deck": ["snack", "magic-hand", "janken", "dictatorship", "hacking", "nitro", "technician", "paralysis", "soul-drake", "one-step", "wild", "blessing", "wild", "plunder", "toys", "dine-and-dash", "toll-dodge", "god-hand", "basic-income", "tribute"], "players": [{"money": 2000, "cell": 0, "direction": null, "hand": ["W2", "W3", "E3", "W6", "A6", "A8", "F11", "F12", "N13", "E14"], "items": [], "catapult": null, "effects": []}, {"money": 2000, "cell": 0, "direction": null, "hand": ["F2", "W4", "A5", "W7", "N12", "F13", "A13", "F14", "F16", "A16"], "items": [], "catapult": null, "effects": []}], "lands": {}}, "moves": ["resign p0"]}',0,0);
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
	ladder INTEGER, skeleton TEXT, folded_skeleton TEXT, registered_at BIGINT, recovery_hash TEXT, former_name_key TEXT, bot BOOLEAN, bot_token_hash TEXT, 
	CONSTRAINT pk_players PRIMARY KEY (id), 
	CONSTRAINT uq_players_name_key UNIQUE (name_key)
);
INSERT INTO "players" VALUES('7ae0b4e2b48afde414e4','north','north','$argon2id$v=19$m=65536,t=3,p=1$R3ku+Q8oY2AFaW8cB+oFWQ$7Loiw0xK1dh579Rf4ivJSHRzNATdDQLFeSvsDWZnh90','3cddb02955cbed51a57b43af',1799449584579,0,0,28.863000660209202,8.0787915384388853,2,1557,'north','north',1799449584576,'e66914097be9846b5f4740f746019e7c586cfad6b47a6139671e5dd3d3cce4d2',NULL,NULL,NULL);
INSERT INTO "players" VALUES('6f894c4080fc29436775','south','south','$argon2id$v=19$m=65536,t=3,p=1$zC6Y3RWBdi/1GOxF0ECNHA$adhODY0frfO2jJAmZFGA/BVNaThcMmB8RZuu5riV3p0','f89c67fe055f6af6a93e9e13',1799449585465,0,0,21.136999339790798,8.0787915384388853,2,1443,'south','south',1799449585454,'00ebea4b5961a1b16c738d153fc51c7338198f5045c777a8328affcd1eecf9b0',NULL,NULL,NULL);
INSERT INTO "players" VALUES('9c19541003a6cab39584','Straße','strasse','$argon2id$v=19$m=65536,t=3,p=1$dCCc48b1iREeqUihCekRTw$k7bg2HRS8iHFMpU2rDu3DkeZCQCqegRkl7ZhCGuiwMo','1a95968e355704c54ffdd800',1799449591223,0,0,25.0,8.3333333333333339,0,NULL,'strasse','strasse',1799449591210,'a9341e93b57754b578ba467554452d0eb7ce22b7690a2862bc0b0b03ced7ddfb',NULL,NULL,NULL);
INSERT INTO "players" VALUES('ab525dacad646d36bdda','WIDE','wide','$argon2id$v=19$m=65536,t=3,p=1$dAv/x8fFWiIcT3yMM9Xp4g$q85F6IpGuK8FcWZDD32FYlj4GCzacOlTxSed8bHOPR8','71ecefabd96e1186ce0f60df',1799449591969,0,0,25.0,8.3333333333333339,0,NULL,'wlde','wide',1799449591965,'93bcc61f4acdc17f8c53a3ba1ffa72ea9d6cca736a10f00a0367919f3a0f27b6',NULL,NULL,NULL);
INSERT INTO "players" VALUES('d36120bb382649199efd','ハンカク','ハンカク','$argon2id$v=19$m=65536,t=3,p=1$WY1AUdL2GYMYYLja8Rd+aA$JXtDyi02zKR3+GgVtQ9pp6thLAEDzz8FP2xJqb7w9Tc','f6c0a4bd3d3102ca821e7fa8',1799449592737,0,0,25.0,8.3333333333333339,0,NULL,'八ン力ク','八ン力ク',1799449592735,'90577927ab53fdd66deff461a39a2b96fb428fd3c87b11fd3ca7880354209d50',NULL,NULL,NULL);
INSERT INTO "players" VALUES('efa45e32986993ea9206','Džemal','džemal','$argon2id$v=19$m=65536,t=3,p=1$zV6B54UrPkYGxqqu/AmGpg$C96dGPq409QL6B5T5Af1/VYNL1IPDF3nujxpnDS4egI','306c28c8995431781e9532d7',1799449593900,0,0,25.0,8.3333333333333339,0,NULL,'dz̆ernal','dz̆ernal',1799449593892,'037b58c5e285310e2aa74bc99950397a9bc5c3d54ee39d976c8d95aef89e7cf1',NULL,NULL,NULL);
INSERT INTO "players" VALUES('8e14f96920a673b4237b','İstanbul','i̇stanbul','$argon2id$v=19$m=65536,t=3,p=1$6RIQmQPOWYskOqZOIatzAg$msn7C7e+CURj2J4EM/P0VrX90aoe5IE2GUX3sxsYtAM','4538651bb98e572859da1da8',1799449594877,0,0,25.0,8.3333333333333339,0,NULL,'l̇stanbul','i̇stanbul',1799449594860,'a18bd03695a5b3a7ae71fde881032db5bb2c54b4d14c951a9863624afed50117',NULL,NULL,NULL);
INSERT INTO "players" VALUES('3acd2d36327500a18fb5','ΟΔΟΣ','οδοσ','$argon2id$v=19$m=65536,t=3,p=1$tQKJpzMGBTteV7SzKMUY0Q$+OeBLVt4t8cSdXv7vSG+IPOMIPVOGctpxBoWmBeMcTw','f7a2b8d7044f7e873e2efbc5',1799449595754,0,0,25.0,8.3333333333333339,0,NULL,'oδoʃ','oẟoo',1799449595752,'46624dae52a3d6538901a5e3b0f9d3d68edf81deacc5b0d6a5e2e093854167d4',NULL,NULL,NULL);
INSERT INTO "players" VALUES('ff10292f0d4886299a07','한글','한글','$argon2id$v=19$m=65536,t=3,p=1$hLGEe48Bb3HY25Pssdp9xw$L6IgKrkV4utKR3lKzEzkPg428jhhP3n8QbpbIwD2r8c','42740363f88c05291414597e',1799449596651,0,0,25.0,8.3333333333333339,0,NULL,'하ᄂᄀーᄅ','하ᄂᄀーᄅ',1799449596637,'361365c91b8e87c5d1c2ad8081bba2ee40c1e3398aa29d8ba850dbadfb3ac668',NULL,NULL,NULL);
INSERT INTO "players" VALUES('106735a28bf3bfdace96','ɤʃƛ','ɤʃƛ','$argon2id$v=19$m=65536,t=3,p=1$aa9mephcBk4CqzHmdGTYQQ$tD3a13AR5jbyX6LgUQyK8L4l93e6PCzJ/lJm/zhiLp4','5077ceed92e13415e0743a27',1799449597557,0,0,25.0,8.3333333333333339,0,NULL,'ɤʃƛ','ɤʃƛ',1799449597556,'ff7822951780a1e98763a82f4e6de4d8291f24d8037f04c1320b2675be367aef',NULL,NULL,NULL);
INSERT INTO "players" VALUES('b17b8871026f33503c00','ᲛᲗᲐ','მთა','$argon2id$v=19$m=65536,t=3,p=1$JGYgkM33DkE9i2gepemuSQ$7C5X8/TuNougcxux+Rn5MkXtT8CVDMdG0Tv2nahzoKE','16e31f014b4c5be1e6d76296',1799449598372,0,0,25.0,8.3333333333333339,0,NULL,'მთა','მთა',1799449598370,'aef292184cb4b977e0b408f16b6804b2be2455d5b9edcee250dabfaeac2393ec',NULL,NULL,NULL);
INSERT INTO "players" VALUES('0dc2a648e0952e22769c','Việt','việt','$argon2id$v=19$m=65536,t=3,p=1$GPgTs0Veo/nrnsrv+Uwjaw$mvRdE/H5TmYuO8wjWp2q6zsTy/miKBkBloP6kWYH5OI','596922c7ccf741cc83a48240',1799449599132,0,0,25.0,8.3333333333333339,0,NULL,'việt','việt',1799449599130,'fd4a31608ba8f33502247f603893293644b8d3a775729539798f93c91ccb31b0',NULL,NULL,NULL);
INSERT INTO "players" VALUES('0292732a5c99732c5b78','Shaky 🫨','shaky 🫨','$argon2id$v=19$m=65536,t=3,p=1$vXtEicE/iRUr5Wf3YhQmDw$h7gjxyP4ZXGUPWoXtSB39ZlF4qdiuzGr/Ie6dbvp5LY','854b16ccd46549cfb8895185',1799449599825,0,0,25.0,8.3333333333333339,0,NULL,'shaky 🫨','shaky 🫨',1799449599823,'8d2061c0ee4598d338963f61b1049883a5d8437cbe54d7af96cef48eb4af3e1d',NULL,NULL,NULL);
INSERT INTO "players" VALUES('f01e271cdd136bb675c4','Tired 🫩','tired 🫩','$argon2id$v=19$m=65536,t=3,p=1$QmDMRhn1bkemHZCzHm+exg$+gIrAU/yHG5qBpwLG17V7nCtRRkvmtZY/jlZu5eIXj4','849519766dd21d796bdd1366',1799449600481,0,0,25.0,8.3333333333333339,0,NULL,'tired 🫩','tired 🫩',1799449600465,'71af5f0ba0cbc219fe998bd5c89a5d08327a2a456a00b61143a5eabd4f0f066a',NULL,NULL,NULL);
INSERT INTO "players" VALUES('910d6f56286789497724','Orca 🫍','orca 🫍','$argon2id$v=19$m=65536,t=3,p=1$N9DtMPdRNdwSZ6zKxm7FfQ$+io87lzHeXRVdVomhl1+lXOW59/x1+EyCrj6acfgY0Q','cffe5e8e165633b434a3e34d',1799449601441,0,0,25.0,8.3333333333333339,0,NULL,'orca 🫍','orca 🫍',1799449601440,'233ff50a9c3c6de13299fd0d634dd2bb752166019b1435ae6580b311c4b5aa02',NULL,NULL,NULL);
INSERT INTO "players" VALUES('330cd26d5f0b2fbe7a98','👩‍👩‍👧 Family','👩👩👧 family','$argon2id$v=19$m=65536,t=3,p=1$Py8ukG8bKmaRl7MM3OHWHw$+KkbWOmp4zec5hL2dUlTjbufrJNJ2CT/qPBv/dysZGk','4d545ad149c994fa8efb4181',1799449602182,0,0,25.0,8.3333333333333339,0,NULL,'👩👩👧 farnily','👩👩👧 farnily',1799449602178,'f24d5dedacb7300f22ba4cd173de1d57564a04af748abd841c071c443e87ab10',NULL,NULL,NULL);
INSERT INTO "players" VALUES('9fb26b64cb548a367a65','banned','banned','$argon2id$v=19$m=65536,t=3,p=1$kbWgoqU/RDwlYWs5AK2LLQ$Tf+GU5nCdtWRrDC0Nf8GKP+9ZJHloViUCcOnMR3fpi8','a91e49a0289eb4df9c97c6b5',1799449607915,1,0,25.0,8.3333333333333339,0,NULL,'banned','banned',1799449602838,'e995bb80df5df81a6fa466f3c14e24b8101d7f8506aaf11ce6bc9b82e8f488c2',NULL,NULL,NULL);
INSERT INTO "players" VALUES('7d593d7709b5958ee943','new name','new name','$argon2id$v=19$m=65536,t=3,p=1$SdpBXcF1QzXbckZprJPz0A$kvsjnKdE6T033VkzptCMhQem2ofI43qp6JAIObGtFvk','b09ac7b8873a8717cb71f17a',1799449603520,0,0,25.0,8.3333333333333339,0,NULL,'new narne','new narne',1799449603513,'de29f5f80b86173c2a142909d2e9062bec8c8c28025cd7b99c12634d2aef08a1','renamed',NULL,NULL);
INSERT INTO "players" VALUES('3d128fd0f9cb59dede1c','blocker','blocker','$argon2id$v=19$m=65536,t=3,p=1$xueHpKnXQHZ9uXFazCyAbw$Tx1HFyriLl4TxZQIXXvVmpLBoTSjdusvzMDK78RarVU','dfe51918b2d2d8bdff3cc1b1',1799449604095,0,0,25.0,8.3333333333333339,0,NULL,'blocker','blocker',1799449604085,'b0a482591bd8b744ae7530bf52c6e9839b71e11a46fe59fe3b311f68da630f9a',NULL,NULL,NULL);
INSERT INTO "players" VALUES('4475a806d07d63638895','blocked','blocked','$argon2id$v=19$m=65536,t=3,p=1$eWYX2BceTV2IDn/XOh3H5Q$LsWzJCLbPNw6SuWXu3gw9FGbCongxknS7M6L8zRRlAA','eea56b590522955e71b61b91',1799449604726,0,0,25.0,8.3333333333333339,0,NULL,'blocked','blocked',1799449604725,'4839e29a846d85dea1ea91d853d70630fda08b4e926e7182d03841a8aa400e2e',NULL,NULL,NULL);
INSERT INTO "players" VALUES('984fad240fafeb34e441',NULL,NULL,NULL,NULL,1799449606196,0,1,25.0,8.3333333333333339,0,NULL,NULL,NULL,1799449605211,NULL,NULL,NULL,NULL);
INSERT INTO "players" VALUES('af8f0e54bea19b8a056c','revoked','revoked','$argon2id$v=19$m=65536,t=3,p=1$VbYa60ikQWYY+9D0UzLPCw$NxerRrZjTHoqC4nBaF+w+GX+L1ITrrRKsmsLp7DuZ+U','2a548e28ed554b95a96866d1',1799449606232,0,0,25.0,8.3333333333333339,0,NULL,'revoked','revoked',1799449605825,'a67de3f2815b608f0bc51edd5f15b087ded60cc04da3d09e8c1abd50aef1067d',NULL,NULL,NULL);
INSERT INTO "players" VALUES('8d52528f8641fe4e7822','mailed','mailed','$argon2id$v=19$m=65536,t=3,p=1$oXyFiRFuvKNLpFQ9FxTJkg$h0rx+axFSmmBY1KqJvVFYgZjLvUCjtTnHEkjorcj+tc','7f3d423a7912119cfbd8a07a',1799449611684,0,0,25.0,8.3333333333333339,0,NULL,'rnailed','rnailed',1799449611678,'f939aae414b4d315bb3a3039db0f055d3cf03377b18793bd74fddbd372d4b978',NULL,NULL,NULL);
INSERT INTO "players" VALUES('7face2ffe44f500c0b14','first claim 0','first claim 0','$argon2id$v=19$m=65536,t=3,p=1$z4Hg7Rl/Te8eDY4Ip8ttSw$ZngW31mad+wDEoeez/xZSozAZJRgV67NSSmJxws050U','4f19c0ce6cf2f2310e1c408a',1799449616334,0,0,25.0,8.3333333333333339,0,NULL,'first clairn o','first clairn o',1799449616334,'127d639b2bdd559d0640e6de476b2ad61434b13e04c3de300b1ca979170ead06',NULL,NULL,NULL);
INSERT INTO "players" VALUES('e37770b9c554f3510049','first claim 1','first claim 1','$argon2id$v=19$m=65536,t=3,p=1$enD1wrUVB8MryRP1QmfZyQ$8bjVgZfkuos0Z3qCiYuHof2JnsiMcTXLAXJBAt3FsG0','79b0c286c118abaf1351247d',1799449616974,0,0,25.0,8.3333333333333339,0,NULL,'first clairn l','first clairn l',1799449616973,'33efb98de42f94aa449d9d5dfd8f04b0ab985a5853e2a1f14ed00c630ffa5b80',NULL,NULL,NULL);
INSERT INTO "players" VALUES('d5ff0f31da55ebe9a781','second claim 0','second claim 0','$argon2id$v=19$m=65536,t=3,p=1$DIrHdYua52ZG6NrWockt0g$qhNXWPiYR43Z6k6ZRRt0NEN6GsgKJR/uaLJCVLdD9f4','9d05635b507a15462dbff1ef',1799449617721,0,0,25.0,8.3333333333333339,0,NULL,'second clairn o','second clairn o',1799449617720,'7c8ec3250dd3a5219e4c0d79cb9752f5300760969ce82c2cbf234e2987c8b70b',NULL,NULL,NULL);
INSERT INTO "players" VALUES('604ceb3a5eca08514a14','second claim 1','second claim 1','$argon2id$v=19$m=65536,t=3,p=1$v0/UJRiuj15hkC3kQqj9xA$Qqc0tgcTuu30mIXeaPF6FazWsq9KTeF49pP7vPnicbk','eede52a8a89e5bc7a35d424a',1799449618212,0,0,25.0,8.3333333333333339,0,NULL,'second clairn l','second clairn l',1799449618211,'d265907d1c700cadd72998ee7d8e65353adcaa7eadb50f38b79f54c52cc7eacd',NULL,NULL,NULL);
INSERT INTO "players" VALUES('94f53323bf27b6662d3f','queue offer 0','queue offer 0','$argon2id$v=19$m=65536,t=3,p=1$tm+cB2RTz2Li/2EwTBrPug$deXxwOg5HeQAWeD6qD9FXqw93O7w5S0ZqtjBpCYNp+Q','a7373bb90306d60c0ab98183',1799449618780,0,0,25.0,8.3333333333333339,0,NULL,'queue offer o','queue offer o',1799449618779,'920dacd06e1db67aab2eec6c89b4b8f9b5273cd1b627ce7ac71c1782d7584dcd',NULL,NULL,NULL);
INSERT INTO "players" VALUES('4f39702cf8bd9234a153','queue offer 1','queue offer 1','$argon2id$v=19$m=65536,t=3,p=1$HMsB8Oyhan8uyqkc/1WV8Q$EDzp9Hr+3siqnAZza5+dG0kTEnWxLh2QkJe9hAmezv8','2a4624ed627c113a94fb2578',1799449619386,0,0,25.0,8.3333333333333339,0,NULL,'queue offer l','queue offer l',1799449619385,'2d51ad793283653c60f2b715b5be3c60395695033b2b9baa13dd81d3efacb683',NULL,NULL,NULL);
INSERT INTO "players" VALUES('e781546ae3deb2ec40db','offer host','offer host','$argon2id$v=19$m=65536,t=3,p=1$S52C/9QIChYsWYqzgneotw$eR2xkW0avjSUn/7WYVekMRjzzIpNn769oKTjSxHi28Q','e07130932fd123662549545e',1799449619889,0,0,25.0,8.3333333333333339,0,NULL,'offer host','offer host',1799449619889,'09c0aa3c347d227fc857013725c5b826d0b472d1e1f4617a56edab5673de874e',NULL,NULL,NULL);
INSERT INTO "players" VALUES('29f9d4ced585d6e05a3f','offer member','offer member','$argon2id$v=19$m=65536,t=3,p=1$Or1aq7b87+y7eAaqbySWCg$I0ICWTQP1NDXz90NUrfGwApF+QTkpaXSUGPQ2DQgd8M','dfbde18d91f7650df12249dd',1799449620438,0,0,25.0,8.3333333333333339,0,NULL,'offer rnernber','offer rnernber',1799449620436,'781b4c43e9fa3aa9c8dccda49eaf222aca4a3fcc269d225a1bbb49d887845a72',NULL,NULL,NULL);
INSERT INTO "players" VALUES('bf76231923f5088ac753','open host','open host','$argon2id$v=19$m=65536,t=3,p=1$f3rk4aeq2ieY2wuz0xfYBg$j4jHwZRnBVkU2np7DC0zAFd1PVBl7FTviV32sCXPbJA','b75c8360aadc16006e558356',1799449620913,0,0,25.0,8.3333333333333339,0,NULL,'open host','open host',1799449620912,'cbcba5ce445313622e1451f3677c0a8d5f8ed58940d8f916ced154bb9b37b6bb',NULL,NULL,NULL);
INSERT INTO "players" VALUES('cf37553f4999345b1d32','open friend','open friend','$argon2id$v=19$m=65536,t=3,p=1$WUxwSAcNGgK0aTRU7ImH3A$0wlW/ZpIcSrD2WX9BqoC4JBsEJDKdzx4WviMQ9iMuUg','fd9f942fb25d65a709cbc63f',1799449621341,0,0,25.0,8.3333333333333339,0,NULL,'open friend','open friend',1799449621340,'7bc3ca47d7015bbd0b56fde82a232aea223f86953078e50af131a3861136c7b0',NULL,NULL,NULL);
INSERT INTO "players" VALUES('95def9c39ef79a10bf49','removed','removed','$argon2id$v=19$m=65536,t=3,p=1$p4jZl/YMcYUhYrYfXIVesg$1CV5cSlBCFwJ3CZ74/SWjATB9Paxa7MgmRoEmd42838','a61f2bc88bf7c1b261981fff',1799449621785,0,0,25.0,8.3333333333333339,0,NULL,'rernoved','rernoved',1799449621784,'f60ed5ba7dd75da4e9c0c9cafe0a6595aefd5b7749018c555d3ad0532c172ed1',NULL,NULL,NULL);
INSERT INTO "players" VALUES('cbb90f3e99d0cebc9f38','listed host','listed host','$argon2id$v=19$m=65536,t=3,p=1$ETZKjjF3i1cUyhXdutlP8Q$8Wo7wRnlnknaLcfOnxDmsgSLcbO68SYbRVUjh5zs3LM','df08dbcab5aff97f733b89ef',1799449622413,0,0,25.0,8.3333333333333339,0,NULL,'listed host','listed host',1799449622412,'a7f499a7fd86e944b10db87b8934f3adcb67a39403546450cf32cc8e7045b419',NULL,NULL,NULL);
INSERT INTO "players" VALUES('64228a5bbb47153d3a46','inviting host','inviting host','$argon2id$v=19$m=65536,t=3,p=1$TLZEpmmSB98Yrij1iBvJXA$eTKHHRGGfzNitxlR09MMEkvk++wVDs4cM3JMB1rVYII','c43c1254dceb928364132b67',1799449622989,0,0,25.0,8.3333333333333339,0,NULL,'inviting host','inviting host',1799449622988,'55768b94495640d89d6cda0ab14bc068614bb425de16c4f1bf5b627a227e3c1f',NULL,NULL,NULL);
INSERT INTO "players" VALUES('3f4427125f01ffea7576','invited','invited','$argon2id$v=19$m=65536,t=3,p=1$FU1XbaV1IMwgAF3rJn4UoQ$50FHFT6t/zB8AzbceYDhJK5YEy7xXwHZBEA9bR3tSZ8','708365f280c49e8723f9da5b',1799449623584,0,0,25.0,8.3333333333333339,0,NULL,'invited','invited',1799449623583,'7a1b8b5c3a8e1f8ec33ef75ac297f5f0ec6e883d80352f2327fb442b03991465',NULL,NULL,NULL);
INSERT INTO "players" VALUES('91bfea1ef1de3ef2a880','decliner','decliner','$argon2id$v=19$m=65536,t=3,p=1$LnavGA7fl81t6fPKKQbmkA$ZO/3bGFWOx8VNudXIyhGbuzDdpI1RhCLH9mWJE/rlO4','a88dd98a2a5a884e2b0fa989',1799449624183,0,0,25.0,8.3333333333333339,0,NULL,'decliner','decliner',1799449624180,'98b19124b0493152f7728412245aeef3c7a681f88507963f91269ccd2bb632bd',NULL,NULL,NULL);
INSERT INTO "players" VALUES('8b6ed90f67113e6fc731','withdrawn','withdrawn','$argon2id$v=19$m=65536,t=3,p=1$JVw1IDsmrAMRMUnbGe0AiQ$OgedXikb/Uq5d27jfaMAbL2qM8J+MAsrODrwIcM3jqo','a2c2aa7070bddf2a4e913738',1799449624624,0,0,25.0,8.3333333333333339,0,NULL,'withdrawn','withdrawn',1799449624623,'78416b4a7e629e164f5559e756f4365ab1a9b27c27f20676c68518fbc29fc80a',NULL,NULL,NULL);
INSERT INTO "players" VALUES('5b7e269e6498b3a2a674','playing host','playing host','$argon2id$v=19$m=65536,t=3,p=1$8tu9j1Yj+mSi7F/gpV7Xnw$c0N4du2UlhRlvt/N8moJ/L2SFaJtdquEE/FkJyWNU0c','a634298083854b6f1f045b9f',1799449625089,0,0,25.0,8.3333333333333339,0,NULL,'playing host','playing host',1799449625089,'b4a0c2d58f1ca69259292dd092ad0c8e661185b9dee8a44f6b3f5ef0f7e95a81',NULL,NULL,NULL);
INSERT INTO "players" VALUES('30e4edcaae26978af1e2','playing friend','playing friend','$argon2id$v=19$m=65536,t=3,p=1$0+hE1N1R3fT40jmfCdXJRQ$32+d1B6T1lTUv0j5M8oxI2BiKiBJM0hFMTlpK9qYzGk','d74d03ad0504c8518fe998ef',1799449625601,0,0,25.0,8.3333333333333339,0,NULL,'playing friend','playing friend',1799449625600,'890a68ab383e319cd83b98fcddd55f31cf48f27e2dcc658cf011dafca36c9b63',NULL,NULL,NULL);
INSERT INTO "players" VALUES('10c41a43ead5caff6677','rematch host','rematch host','$argon2id$v=19$m=65536,t=3,p=1$9WBJatLQUtQsWleiDR8+hg$pUDajKz4ufrUXaatYv7ykO1imfBoI9TY+DUfcWlu6vg','6c57d4dd6cb5d1c60373fad8',1799449626215,0,0,25.0,8.3333333333333339,0,NULL,'rernatch host','rernatch host',1799449626197,'a589bb32f231373d41a64eacf7440446d347ffbe40e7c3e97ea02c479f058cd4',NULL,NULL,NULL);
INSERT INTO "players" VALUES('2b351c7625b76ff22610','rematch friend','rematch friend','$argon2id$v=19$m=65536,t=3,p=1$uCPIMLSwvkoDILHtnz5+6Q$ZbrN/KZbrOor2WZW+YuuyPriQMD+irvYHBx5/bbH/Fs','3119a1f9bf10b87ac124ffa6',1799449627688,0,0,25.0,8.3333333333333339,0,NULL,'rernatch friend','rernatch friend',1799449627684,'2177270a1dca6be05a5cbbbc147566c8f8450cc8a4a3800bd3157ec4929fe12c',NULL,NULL,NULL);
INSERT INTO "players" VALUES('eb0f7119e91f7b446cd5','unconfirmed','unconfirmed','$argon2id$v=19$m=65536,t=3,p=1$ochNUBHiTgV1hoKA7o1VNw$3rpQG3Aaba/yAurbDbO9JIKp52X2fizwrwvM+/ceZHE','30de45b743bec156ac7f887d',1799449631090,0,0,25.0,8.3333333333333339,0,NULL,'unconfirrned','unconfirrned',1799449631089,'b872551f305f4b8134d23a479190a6ba576505fd42b07c7ceb34b1174e7f5346',NULL,NULL,NULL);
INSERT INTO "players" VALUES('12d5d21120d643ff2ed9','program','program','$argon2id$v=19$m=65536,t=3,p=1$jDPlUDvMtztQjT5lrbi31A$g7k//H5cJRag8gaUd9KNo7G4gRL7NgxXb/hMeoX/Xbg','10080bde039f57be39edceca',1799449633695,0,0,25.0,8.3333333333333339,0,NULL,'prograrn','prograrn',1799449633180,'1faf37d68bee3b3e0b427d4235efe080bf15865c03924a415f49050ca49ecbd9',NULL,1,'2fceae2b5a471ecf46ded71b835bf0f691021d2b0c34c46d7f41612dcc53fdb5');
INSERT INTO "players" VALUES('fb4903d653741efeee4d','entrant 0','entrant 0','$argon2id$v=19$m=65536,t=3,p=1$eueU4PaJ/r6oqHsE/oKP/A$DQSXCh7X/eJfLbxGG7JavgnAsW5YDlDXKl8a9L9/Ve4','a789e95fae893eadcc549ee0',1799449634297,0,0,25.0,8.3333333333333339,0,NULL,'entrant o','entrant o',1799449634296,'1945a7196b6c77b45630d72a3c0b73c338321a86beee9a7a2dbaf9060a30e32c',NULL,NULL,NULL);
INSERT INTO "players" VALUES('2019e2f6a0b4b9dc8cc1','entrant 1','entrant 1','$argon2id$v=19$m=65536,t=3,p=1$V2co8dRWmmrTd7F/bdUZIQ$RE5t2szsU9J4wfQN1DEPh9gY/DLaqL+cHZBnkN6XAfo','78a30dde527a7c8167cd62b8',1799449635303,0,0,25.0,8.3333333333333339,0,NULL,'entrant l','entrant l',1799449635302,'482a5d1f485ce7832f936a08555f5d48d74483aa0737533505cf0e86c780eb5f',NULL,NULL,NULL);
INSERT INTO "players" VALUES('59ba6c6c8901c796daba','entrant 2','entrant 2','$argon2id$v=19$m=65536,t=3,p=1$9mtYLKd2KsDDrv0KEffa7Q$KS8xSnI5F77ZroxAYYHgX6pn9MT4FBhWqN9tUf9UYcQ','1d3111a89be6db5f63699aa0',1799449635980,0,0,25.0,8.3333333333333339,0,NULL,'entrant 2','entrant 2',1799449635979,'f41a1a2ae0b0bfb8fbc3c6f504505c3fe3e2c3310ed2f0c83fed4589682efa29',NULL,NULL,NULL);
INSERT INTO "players" VALUES('ad110658e3aedad97fc3','entrant 3','entrant 3','$argon2id$v=19$m=65536,t=3,p=1$tZnVZ4woZ5nDIJd0ZnV37w$bmqycympRyxEMzCTyOOplzxDoRjPL7ReL5ZKh5RUEEM','52bcb509317b83fbd6441445',1799449636578,0,0,25.0,8.3333333333333339,0,NULL,'entrant 3','entrant 3',1799449636577,'77231872eeacca6288585d14c76537a0545ec2cacab2e171826cdf0841d68b6a',NULL,NULL,NULL);
INSERT INTO "players" VALUES('8d3d73c3bcd649fa8077','format 1 east','format 1 east','$argon2id$v=19$m=65536,t=3,p=1$1r2npMkeBf2lgJbKnScdQA$olhGpi5iTQfGL8LOh3uvnrMP62dTqB+W5n52Lfx1h1A','f2137bb4cb9e726513ecaebf',1799449640157,0,0,25.0,8.3333333333333339,0,NULL,'forrnat l east','forrnat l east',1799449640157,'fa7b9e51f5f29c69e1f10248df22a36551180c2af6bc64d3f5eabfc06f734ff8',NULL,NULL,NULL);
INSERT INTO "players" VALUES('ad8d8a4b544d81408ee0','format 1 west','format 1 west','$argon2id$v=19$m=65536,t=3,p=1$ixDpL1iADU3vpdlISckJAA$Zkacx6D/wJzLabT6jFA/kHh6R4wNL2lfeRQFmjJJ6NQ','67b9cd2b06651156a015cb64',1799449641217,0,0,25.0,8.3333333333333339,0,NULL,'forrnat l west','forrnat l west',1799449641217,'d2925b28ec5fb638c48b7ca8d4f955a2acc386a820d3e0db00ad6ff1ad06f9d6',NULL,NULL,NULL);
INSERT INTO "players" VALUES('b3a098fa3d06d9000bbf','unarchived winner','unarchived winner','$argon2id$v=19$m=65536,t=3,p=1$P4S7BB09xUg0qp+HIZBzRA$98D6cnw0M6c3zQdBf8a5fGaOKc8Sl/rwAvpQo2nsyGA','2f595d37e056fa7683205621',1799449644479,0,0,25.0,8.3333333333333339,0,NULL,'unarchived winner','unarchived winner',1799449644474,'789a308bb882b8f8429402db2ca8b40e11fdd57c6941bd2ce066524547c695fd',NULL,NULL,NULL);
INSERT INTO "players" VALUES('f3025c787bd6bbe0ef8e','unarchived loser','unarchived loser','$argon2id$v=19$m=65536,t=3,p=1$8N+dFTaFSVVAV17Xvte1bA$eHvFO9JZK8MpUULmHtjzbAxTsH7CWhmKiJm9thU+lsA','e86fc17ad9559882e5c4a404',1799449645190,0,0,25.0,8.3333333333333339,0,NULL,'unarchived loser','unarchived loser',1799449645182,'bba36411cdef5cf6ecf2fd34aef97938f4a43116b7ef99d48b1de767c1b943d7',NULL,NULL,NULL);
CREATE TABLE push_subscriptions (
	id TEXT NOT NULL, 
	player_id TEXT NOT NULL, 
	generation BIGINT NOT NULL, 
	endpoint TEXT NOT NULL, 
	p256dh TEXT NOT NULL, 
	auth TEXT NOT NULL, 
	language TEXT NOT NULL, 
	renewed_at BIGINT NOT NULL, 
	CONSTRAINT pk_push_subscriptions PRIMARY KEY (id), 
	CONSTRAINT fk_push_subscriptions_player_id FOREIGN KEY(player_id) REFERENCES players (id)
);
INSERT INTO "push_subscriptions" VALUES('c65a090d64c8feeffa48f37b210af8a1','8d52528f8641fe4e7822',1799449611684,'https://127.0.0.1:32831/push/UZWo-5YpcQRHJQw_F_7VvuAv3LU','BIX3wsCzNHE-XgVyRj6xvFA2edW3cURyrqxpKEr1s79gmF-e9VgdbB_3TwtskQ1Xsh5an7J3o9lAKEclwcZkvsk','RtnWZwTbQR6hzNG5g_8Xww','en',1799449613015);
CREATE TABLE reports (
	id INTEGER NOT NULL, 
	made_at BIGINT NOT NULL, 
	reporter_id TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	player_id TEXT NOT NULL, 
	player_name TEXT NOT NULL, 
	match_id TEXT NOT NULL, 
	is_open BOOLEAN NOT NULL, 
	CONSTRAINT pk_reports PRIMARY KEY (id)
);
INSERT INTO "reports" VALUES(1,1799449590215,'6f894c4080fc29436775','cheating','','','6cc408070d3308868c63',1);
CREATE TABLE reviews (
	match_id TEXT NOT NULL, 
	format INTEGER NOT NULL, 
	contents BLOB NOT NULL, 
	CONSTRAINT pk_reviews PRIMARY KEY (match_id), 
	CONSTRAINT fk_reviews_match_id FOREIGN KEY(match_id) REFERENCES matches (id)
);
INSERT INTO "reviews" VALUES('82399a31304f7cffcf4c',1,X'0A121210C3B2F7B453BBE03F799A10965889DE3F0A140803121057FBCC3D4AE3DE3F548219E15A8EE03F0A14080712107E8C72967D4AE03F03E71AD3046BDF3F0A1408091210E3EE4BB4E632E03F39226897329ADF3F0A14080B1210199293895BB5E03FCFDBD8EC4895DE3F0A14080D12100D200262A078E03FE6BFFB3BBF0EDF3F0A14080E1210000000000000F03F0000000000000000122F091203D9793FCCE03F118051D2C2ABC570BF19224359BB97AADE3F21000000000000F03F28033100000000C066823F122609DDF94D0C8167DE3F11C051D2C2ABC5703F19244359BB97AADEBF28043100000000E49B903F');
CREATE TABLE seats (
	match_serial INTEGER NOT NULL, 
	seat INTEGER NOT NULL, 
	player_id TEXT, 
	name TEXT NOT NULL, 
	place INTEGER NOT NULL, 
	score INTEGER NOT NULL, 
	resigned BOOLEAN NOT NULL, 
	rating INTEGER, 
	rating_change INTEGER, rating_limit TEXT, quit_early BOOLEAN, new_wins INTEGER, 
	CONSTRAINT pk_seats PRIMARY KEY (match_serial, seat), 
	CONSTRAINT fk_seats_match_serial FOREIGN KEY(match_serial) REFERENCES matches (serial)
);
INSERT INTO "seats" VALUES(1,0,'7ae0b4e2b48afde414e4','north',1,2000,0,1531,31,NULL,0,1);
INSERT INTO "seats" VALUES(1,1,'6f894c4080fc29436775','south',2,2000,1,1469,-31,NULL,0,-1);
INSERT INTO "seats" VALUES(2,0,'7ae0b4e2b48afde414e4','north',1,2000,0,1557,26,NULL,0,1);
INSERT INTO "seats" VALUES(2,1,'6f894c4080fc29436775','south',2,2000,1,1443,-26,NULL,0,-1);
INSERT INTO "seats" VALUES(3,0,'2b351c7625b76ff22610','rematch friend',2,2000,1,NULL,NULL,NULL,1,0);
INSERT INTO "seats" VALUES(3,1,'10c41a43ead5caff6677','rematch host',1,2000,0,NULL,NULL,NULL,0,0);
INSERT INTO "seats" VALUES(4,0,'59ba6c6c8901c796daba','entrant 2',2,2000,1,NULL,NULL,NULL,1,0);
INSERT INTO "seats" VALUES(4,1,'fb4903d653741efeee4d','entrant 0',1,2000,0,NULL,NULL,NULL,0,0);
INSERT INTO "seats" VALUES(5,0,'ad110658e3aedad97fc3','entrant 3',2,2000,1,NULL,NULL,NULL,1,0);
INSERT INTO "seats" VALUES(5,1,'2019e2f6a0b4b9dc8cc1','entrant 1',1,2000,0,NULL,NULL,NULL,0,0);
INSERT INTO "seats" VALUES(6,0,'ad110658e3aedad97fc3','entrant 3',2,2000,1,NULL,NULL,NULL,1,0);
INSERT INTO "seats" VALUES(6,1,'fb4903d653741efeee4d','entrant 0',1,2000,0,NULL,NULL,NULL,0,0);
CREATE TABLE tournaments (
	serial INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	organiser_id TEXT NOT NULL, 
	listed BOOLEAN NOT NULL, 
	contents TEXT NOT NULL, 
	CONSTRAINT pk_tournaments PRIMARY KEY (serial), 
	CONSTRAINT uq_tournaments_id UNIQUE (id)
);
INSERT INTO "tournaments" VALUES(1,'2dc786830a60e72fbcce','fb4903d653741efeee4d',1,'{"format":1,"id":"2dc786830a60e72fbcce","organiser":{"id":"fb4903d653741efeee4d","name":"","guest":false},"choices":{"name":"finished tournament","seats":2,"round_count":1,"clock":{"per_decision":3600000,"reserve":0},"rules":{},"rated":false,"listed":true,"bots_admitted":false},"starts_at":1799449636988,"lapses_at":1800659236639,"entrants":[{"player":{"id":"fb4903d653741efeee4d","name":"","guest":false},"status":"active"},{"player":{"id":"2019e2f6a0b4b9dc8cc1","name":"","guest":false},"status":"active"},{"player":{"id":"59ba6c6c8901c796daba","name":"","guest":false},"status":"active"},{"player":{"id":"ad110658e3aedad97fc3","name":"","guest":false},"status":"active"}],"barred":[],"rounds":[{"tables":[{"match_id":"d94f3cdd1ce4f5cd7e69","player_ids":["ad110658e3aedad97fc3","2019e2f6a0b4b9dc8cc1"],"quits":{"ad110658e3aedad97fc3":"resigned"},"places":[2,1]},{"match_id":"8693ab54b18aade9279c","player_ids":["fb4903d653741efeee4d","59ba6c6c8901c796daba"],"quits":{"59ba6c6c8901c796daba":"resigned"},"places":[1,2]}],"byes":[],"busy":[]}],"break_ends":1799449637665,"cancelled":false,"finished":true,"told":"tournament_ended"}');
CREATE INDEX ix_players_ladder ON players (ladder, id);
CREATE INDEX ix_seats_player_id ON seats (player_id, match_serial);
CREATE INDEX ix_players_skeleton ON players (skeleton);
CREATE INDEX ix_players_folded_skeleton ON players (folded_skeleton);
CREATE INDEX ix_mail_addresses_address_key ON mail_addresses (address_key);
CREATE INDEX ix_push_subscriptions_player_id ON push_subscriptions (player_id);
CREATE INDEX ix_players_former_name_key ON players (former_name_key);
CREATE INDEX ix_reports_reporter_id ON reports (reporter_id);
CREATE INDEX ix_entrants_player_id ON entrants (player_id, tournament_serial);
COMMIT;
