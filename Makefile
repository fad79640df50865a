PYTHON ?= python3
BIN := .venv/bin
# Any Python can run uv, which finds or fetches the one in .python-version.
UV_ENVIRONMENT := .tools/uv
UV := $(UV_ENVIRONMENT)/bin/python scripts/run_uv.py
# In CI, a missing wheel fails instead of being compiled. http-ece publishes none.
WHEELS_ONLY := $(if $(CI),--only-binary :all: --no-binary http-ece --no-binary goldtower)
UV_INSTALL := $(UV) pip install --quiet --constraint requirements.lock $(WHEELS_ONLY)
UV_INSTALLED := $(UV_ENVIRONMENT)/.installed
PLAYABLE := .venv/.playable
INSTALLED := .venv/.installed
COMPILE := $(BIN)/python scripts/compile_checkout.py $(UV_INSTALL)
NPM_TOOLS := node_modules/.installed
PLAIN := GOLDTOWER_COMPILE=0
GENERATORS := scripts/generate_proto.py scripts/generate_settings_page.py deploy/monitoring/dashboard.py
GENERATORS += scripts/generate_error_catalogue.py
RELEASED_CONTRACT := tests/releases/0.2.0/contract.binpb
REDIS_TESTS := tests/ai/test_lanes.py tests/backend tests/cli tests/game tests/system

.PHONY: help install run test chaos check format generated lock bench-pairing bench-engine bench-bots train
.PHONY: bench-coach bench-tournament bench-tournament-stream bench-server bench-calls bench-idle bench-soak test-stores test-image
.PHONY: test-bytecode test-plain test-programs test-python test-typescript test-wheel

help: ## List these commands
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST)

install: $(INSTALLED) ## Build .venv, with the goldtower command, the tools and the compiled engine
	@$(COMPILE)

# Bytecode is written only for the modules that are used. The compiled engine serves the next start.
run: export PYTHONDONTWRITEBYTECODE =
run: $(PLAYABLE) ## Start everything and play a bot (without a terminal: the demo)
	@[ -t 0 ] && [ -t 1 ] || exec $(BIN)/goldtower demo; \
		nice -n 19 $(COMPILE) > .venv/compile.log 2>&1 & exec $(BIN)/goldtower up --play

test: test-typescript test-python test-plain ## Run the tests; the engine's run both compiled and plain

test-typescript: $(NPM_TOOLS)
	npm test --workspaces

test-python: install test-programs $(NPM_TOOLS)
	$(BIN)/pytest -n 4 --dist loadfile

test-plain: $(INSTALLED)
	$(PLAIN) $(BIN)/pytest -n 2 tests/engine tests/ai/test_search.py

# In a new checkout, each of pytest's workers would compile the same modules at the same time.
# test-python reports any collection error.
test-bytecode: $(INSTALLED)
	$(PLAIN) $(BIN)/pytest --collect-only -qq > /dev/null || true

test-programs:
	@scripts/install_test_programs.sh

test-wheel: $(PLAYABLE) ## Install the last commit with pip, as a user would, and run the demo
	scripts/try_install.sh $(UV_INSTALL)

test-stores: install test-programs $(NPM_TOOLS) ## Run the integration tests on a three-node Redis Cluster, then on Valkey
	$(BIN)/pytest -n 3 --dist loadfile $(REDIS_TESTS) --store cluster
	$(BIN)/pytest -n 3 --dist loadfile $(REDIS_TESTS) --store valkey

test-image: $(INSTALLED) ## Build the image with buildah, and play from it (as root on Debian; 5 minutes)
	$(BIN)/pytest tests/deploy/image_trial.py

chaos: install ## Play over 1,000 matches through 200 faults, and check every guarantee (12 minutes)
	$(BIN)/python -m tests.chaos

check: $(INSTALLED) $(NPM_TOOLS) ## Run the static checks: style, types, imports, protos, generated code
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc --project clients/typescript
	node_modules/.bin/buf lint proto
	node_modules/.bin/buf breaking proto --against $(RELEASED_CONTRACT)
	$(PLAIN) $(BIN)/lint-imports
	for script in $(GENERATORS); do $(BIN)/python $$script --check || exit; done
	scripts/generate_typescript.sh --check

bench-pairing: install ## Measure ranked pairing against simpler ways (under a minute)
	$(BIN)/python benchmarks/pairing.py

bench-tournament: install ## Measure Swiss pairing in simulated events (about a minute)
	$(BIN)/python benchmarks/tournament.py

bench-tournament-stream: install ## Measure the bytes that a tournament's watcher gets for each result
	$(BIN)/python benchmarks/tournament_stream.py

bench-engine: install ## Measure the engine, compiled and plain
	$(UV_INSTALL) --python .venv open_spiel==2.0.2
	$(BIN)/python benchmarks/engine.py

bench-bots: install ## Measure the bots' win rates (about 45 minutes on two cores)
	$(BIN)/goldtower arena normal random --games 1000 --seed 9001
	$(BIN)/goldtower arena normal easy --games 1000 --seed 9001
	$(BIN)/goldtower arena hard normal --games 240 --seed 9001
	$(BIN)/goldtower arena hard normal normal --games 240 --seed 9001
	$(BIN)/goldtower arena hard normal normal normal --games 480 --seed 9002

bench-coach: install ## Check the review's chances, luck and judgement (about 8 minutes on two cores)
	$(BIN)/python benchmarks/coach.py

bench-server: install ## Measure a move's CPU and a match's memory (18 minutes, two free cores, 3 GB)
	$(BIN)/python -u -m benchmarks.server

bench-calls: install ## Time every RPC on a small site and on one ten times as large (5 minutes a transport)
	for transport in grpc websocket connect; do $(BIN)/python -m benchmarks.calls --transport $$transport || exit; done

bench-idle: install ## Measure what 50,000 parked matches over days cost (4 minutes, 3 GB)
	$(BIN)/python -u -m benchmarks.server.idle

bench-soak: install ## Watch memory through 20 minutes of matches
	$(BIN)/python -m benchmarks.server.soak

# Without these, glibc hands each array's memory back, and learning takes 1.7 times as long.
train: export MALLOC_TRIM_THRESHOLD_ = 500000000
train: export MALLOC_MMAP_THRESHOLD_ = 30000000
train: install ## Train the hard bot's network further, by self-play (two hours)
	$(BIN)/python -m goldtower_ai.training services/ai/goldtower_ai/network.npz

format: $(INSTALLED) $(NPM_TOOLS) ## Format the code and sort its imports
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format
	node_modules/.bin/biome check --write

generated: $(INSTALLED) $(NPM_TOOLS) ## Regenerate the proto's code and reference, the settings page, the dashboard and the error catalogue
	for script in $(GENERATORS); do $(BIN)/python $$script || exit; done
	scripts/generate_typescript.sh

# A machine's extra index may hold only some of a release's wheels, which would lock an older release.
lock: export UV_EXTRA_INDEX_URL =
lock: $(UV_INSTALLED) ## Write requirements.lock from pyproject.toml; UPGRADE=1 takes the latest releases
	$(UV) pip compile pyproject.toml --all-extras --universal --python-version $(file < .python-version) \
		$(if $(UPGRADE),--upgrade) --no-header --no-annotate --quiet --output-file requirements.lock

$(UV_INSTALLED): requirements.lock
	@$(PYTHON) -m venv --clear $(UV_ENVIRONMENT)
	@$(UV_ENVIRONMENT)/bin/pip install --quiet --quiet --disable-pip-version-check --constraint $< uv
	@touch $@

.venv/pyvenv.cfg: .python-version | $(UV_INSTALLED)
	@$(UV) venv --quiet --clear .venv

$(PLAYABLE): pyproject.toml .venv/pyvenv.cfg $(UV_INSTALLED)
	@echo "Installing goldtower into .venv."
	@$(PLAIN) $(UV_INSTALL) --python .venv --editable .
	@touch $@

$(INSTALLED): $(PLAYABLE)
	@echo "Installing the developers' tools."
	@$(UV_INSTALL) --python .venv --no-deps --requirement requirements.lock
	@touch $@

$(NPM_TOOLS): package-lock.json
	@npm ci --loglevel=error
	@touch $@
