# bpy exists for Python 3.11 and 3.13 only. pyenv's own folders come first, as its shims fail unless activated.
python = $(firstword $(wildcard $(HOME)/.pyenv/versions/$(1).*/bin/python) $(shell command -v python$(1)))
PYTHON ?= $(or $(call python,3.11),$(call python,3.13),python3)
BIN := .venv/bin

.PHONY: demo test lint test-lts test-latest dist
demo: .venv/ready
	$(BIN)/furnisher generate examples/living-room.json -o out/demo.blend -o out/demo.png --overwrite

test: lint
	$(BIN)/pytest $(TESTS)

# mypy names a package after its folder, so it reads the checkout through a link called furnisher.
lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typed && ln -sfn ../.. .venv/typed/furnisher
	cd .venv/typed && ../bin/mypy --config-file furnisher/pyproject.toml -p furnisher

# The same tests on the oldest releases that are supported, and on the newest.
test-lts test-latest: test-%: .venv-%/ready
	.venv-$*/bin/pytest $(TESTS)

# make dist [PLATFORM=linux-x64|windows-x64|macos-arm64] [PY=3.11|3.13] [TORCH=cpu|cuda|system]
dist: .venv/ready
	$(BIN)/python -m tools.dist $(PLATFORM:%=--platform %) $(PY:%=--python %) $(TORCH:%=--torch %)

.venv/ready: INSTALL = '.[dev]'
.venv/ready: BASE = $(PYTHON)
.venv-lts/ready: INSTALL = '.[test,clip]' 'bpy==4.2.*' 'numpy==1.24.*' 'torch==2.6.*'
.venv-lts/ready: BASE = $(or $(call python,3.11),python3.11)
.venv-latest/ready: INSTALL = '.[test,clip]'
.venv-latest/ready: BASE = $(or $(call python,3.13),python3.13)

.venv/ready .venv-lts/ready .venv-latest/ready: pyproject.toml
	tools/system-libraries
	test -x $(@D)/bin/pip || $(BASE) -m venv $(@D)
	@$(@D)/bin/python -c 'import sys; sys.exit(sys.version_info[:2] not in {(3, 11), (3, 13)})' || \
		{ echo "bpy needs Python 3.11 or 3.13. Delete $(@D), then name one: make PYTHON=python3.11" >&2; exit 1; }
	$(@D)/bin/python -m pip install --quiet --editable $(INSTALL)
	touch $@
