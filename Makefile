# Each target installs what it needs, and no more. README.md has the lines without make.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
RUMMY := $(BIN)/rummy
# A process for each core, so each keeps to one thread.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile
DEMO_RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: setup demo play test test-slow test-gpu lint wasm bots bots-page
.DELETE_ON_ERROR:

setup: $(VENV)/.has-dev

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-core: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	touch $@

# The core and one of pyproject.toml's extras.
EXTRAS := $(addprefix $(VENV)/.has-,train dev cuda)
$(EXTRAS): $(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e ".[$*]"
	touch $(VENV)/.has-core $@

demo: $(VENV)/.has-train
	$(RUMMY) train --config demo --out $(DEMO_RUN)
	$(RUMMY) eval $(DEMO_RUN) random guide counter holder --each --deals 10000

play: $(VENV)/.has-core
	$(RUMMY) play

test: setup
	$(PYTEST)

# NVIDIA makes no compiler for macOS, so there the test that needs one is skipped.
# By default the files with fewest tests would start last, and here those take longest.
test-slow: setup $(if $(filter Linux,$(shell uname)),$(VENV)/.has-cuda)
	$(PYTEST) -m slow --no-loadscope-reorder

test-gpu: setup $(VENV)/.has-cuda
	RUMMY_TEST_DEVICE=cuda $(BIN)/python -m pytest tests/devices

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Builds js/rummy.wasm again, after a change to a kernel. It needs wasm-ld, which is part of lld.
wasm: $(VENV)/.has-core
	$(BIN)/python -m rummy_agents.export.portable.module

# Retrains the learned bots. It goes on with the runs in runs/bots: delete that to start anew.
# $(call train,RECIPE,FLAGS)
BOTS := runs/bots
train = $(RUMMY) train --config $(1) $(2) --out $(BOTS)/$(1) \
	$$(test -f $(BOTS)/$(1)/state.safetensors && echo --resume)
# $(call costs,RULES,PLAYERS,STEPS,SEED)
costs = $(RUMMY) learn-costs expert --rules $(1) --players $(2) --steps $(3) --seed $(4) \
	--out checkpoints/expert.safetensors

bots: $(VENV)/.has-train
	$(call train,easy)
	$(call train,medium)
	$(call train,hard)
	$(call train,expert)
	$(call train,expert-crowd,--init $(BOTS)/expert)
	$(call train,expert-match,--init $(BOTS)/expert)
	$(call train,expert-match-crowd,--init $(BOTS)/expert-crowd)
	$(call train,easy-gin)
	$(call train,medium-gin)
	$(call train,hard-gin)
	$(call train,expert-gin)
	for name in easy medium hard; do \
		$(RUMMY) combine $(BOTS)/$$name $(BOTS)/$$name-gin --out checkpoints/$$name.safetensors; done
	$(RUMMY) combine $(addprefix $(BOTS)/,expert expert-crowd expert-match expert-match-crowd) \
		--out checkpoints/expert.safetensors
	$(call train,expert-printed)
	$(RUMMY) combine expert $(addprefix $(BOTS)/,expert-printed expert-gin) \
		--out checkpoints/expert.safetensors
	$(call costs,printed,3,500000,109)
	$(call costs,match,2,2000000,105)
	$(call costs,basic,2,1200000,106)
	$(call costs,basic,3,500000,107)
	$(call costs,match,3,500000,108)
	$(call costs,gin,2,2000000,112)
	$(call train,scorer)
	$(call train,scorer-crowd)
	$(call train,scorer-crowd-tuned,--init $(BOTS)/scorer-crowd)
	$(call train,scorer-four,--init $(BOTS)/scorer-crowd-tuned)
	$(call train,scorer-gin)
	$(RUMMY) combine $(addprefix $(BOTS)/,scorer scorer-four scorer-crowd-tuned scorer-gin) \
		--out checkpoints/scorer.safetensors

# Measures the learned bots, and writes docs/bots.md from the results.
bots-page: $(VENV)/.has-train
	$(BIN)/python -m benchmarks.bots strength habits margins page
