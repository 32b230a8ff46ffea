# Each of demo, test, build and bench first installs the tools that it lacks: see scripts/setup.sh.

SHELL := /usr/bin/env bash
.DEFAULT_GOAL := build
.DELETE_ON_ERROR:

export STILLYOU_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/stillyou
# Tools that replace an outdated version come first. The others come last, so that they hide no installed toolchain.
ifeq ($(findstring $(STILLYOU_TOOLS)/node/bin,$(PATH)),)
export PATH := $(STILLYOU_TOOLS)/node/bin:$(STILLYOU_TOOLS)/cargo/bin:$(PATH):/usr/sbin:$(STILLYOU_TOOLS)/conda/bin
endif

# Real people's traces, as <set>/<split>/<person>/<trace>.csv.gz. Tests that need them are skipped without.
STILLYOU_DATA ?= $(wildcard ../shared/data)
ifneq ($(STILLYOU_DATA),)
override STILLYOU_DATA := $(abspath $(STILLYOU_DATA))
export STILLYOU_DATA
else
unexport STILLYOU_DATA
endif

WASM := js/src/wasm/stillyou.wasm
PACKAGE := dist/types/index.d.ts
NODE_MODULES := node_modules/.package-lock.json
DEMO_MODULES := demo-site/node_modules/.package-lock.json
VENV := python/.venv
PYTHON_MODULES := $(VENV)/.installed
NPM_CI := npm ci --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund

progress = @echo "==> $(1)" >&2

.PHONY: demo build test bench package command demo-site lint test-rust test-wasm test-js test-python test-browsers budget
.PHONY: artifacts format clean build-tools test-tools bindgen

# Downloads and compilations overlap.
demo:
	@$(MAKE) --no-print-directory --jobs demo-site
	npm start --prefix demo-site

build: package command

test: test-tools
	@$(MAKE) --no-print-directory --jobs demo-site
	@$(MAKE) --no-print-directory --jobs=1 lint test-rust test-wasm test-js test-python test-browsers budget
	@scripts/report-skipped.sh

bench: build
	@scripts/setup.sh bench
	node bench/main.ts
	@echo
	scripts/postgres.sh node bench/server.ts
	@echo
	scripts/postgres.sh node bench/server-console.ts
	@echo
	node bench/service.ts

package: bindgen $(PACKAGE)

command: build-tools
	cargo build --locked --release --package stillyou-cli

demo-site: package $(DEMO_MODULES)
	$(call progress,Bundling the demo site)
	@npm run --silent build --prefix demo-site

artifacts: package $(PYTHON_MODULES)
	rm -rf target/artifacts && mkdir -p target/artifacts
	npm pack --ignore-scripts --pack-destination target/artifacts
	$(VENV)/bin/python -m build --wheel --outdir target/artifacts python

lint: package $(DEMO_MODULES) $(PYTHON_MODULES)
	cargo fmt --all --check
	cargo fmt --check --manifest-path scripts/.bindgen/Cargo.toml
	cargo clippy --locked --release --workspace --all-targets --all-features -- -D warnings
	cargo clippy --locked --release --target wasm32-unknown-unknown --package stillyou -- -D warnings
	cargo clippy --locked --release --target wasm32-unknown-unknown --package stillyou --all-targets --all-features -- -D warnings
	shellcheck --external-sources .ci/run $$(find scripts -name '*.sh')
	npm run lint
	npm run check --prefix demo-site
	$(VENV)/bin/ruff format --check python examples
	$(VENV)/bin/ruff check python examples
	cd python && .venv/bin/mypy

# The command is tested in the profile that it ships in, so that its training libraries are compiled once. With
# stillyou-data, whose tests enable more features of a shared library, they would be compiled twice.
test-rust: build-tools
	cargo test --locked --no-fail-fast --package stillyou --package stillyou-data --all-features
	cargo test --locked --no-fail-fast --release --package stillyou-cli --package stillyou-train

test-wasm: test-tools
	scripts/test-wasm.sh

test-js: test-tools build
	scripts/postgres.sh npx vitest run

test-python: package $(PYTHON_MODULES)
	cd python && .venv/bin/pytest

test-browsers: test-tools build demo-site $(PYTHON_MODULES)
	npx playwright test

budget: package
	node bench/budget.ts

format: $(NODE_MODULES) $(PYTHON_MODULES)
	cargo fmt --all
	npm run format
	$(VENV)/bin/ruff format python examples

clean:
	rm -rf target dist js/src/wasm node_modules demo-site/dist demo-site/node_modules test-results $(VENV)

build-tools:
	@scripts/setup.sh build

test-tools: build-tools
	@scripts/setup.sh test

# build-wasm.sh compiles this too. As a target of its own, it starts while npm still downloads.
bindgen: build-tools
	$(call progress,Compiling the generator of JavaScript bindings)
	@scripts/bindgen.sh build

# Without --ignore-scripts, npm would run this package's `prepare`, which comes back here.
$(NODE_MODULES): package-lock.json | build-tools
	$(call progress,Installing npm packages)
	@$(NPM_CI)

$(DEMO_MODULES): demo-site/package-lock.json | build-tools
	$(call progress,Installing npm packages for the demo site)
	@$(NPM_CI) --prefix demo-site

$(PYTHON_MODULES): python/pyproject.toml | test-tools
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --upgrade pip
	$(VENV)/bin/pip install --quiet --group python/pyproject.toml:dev --editable './python[django,fastapi]'
	@touch $@

$(WASM): $(shell find src models .cargo -type f 2>/dev/null) Cargo.toml Cargo.lock scripts/build-wasm.sh $(wildcard scripts/.bindgen/*.rs) | $(NODE_MODULES)
	@scripts/build-wasm.sh
	@touch $@

$(PACKAGE): $(WASM) $(shell find js -type f -not -path 'js/src/wasm/*') $(wildcard scripts/build-*.ts) tsconfig.json $(NODE_MODULES)
	$(call progress,Bundling the package)
	@npm run --silent build
