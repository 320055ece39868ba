PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint
demo: .venv/ready
	$(BIN)/furnisher generate examples/living-room.json -o out/demo.blend --overwrite
	$(BIN)/furnisher generate examples/living-room.json -o out/demo.png --overwrite

test: lint
	$(BIN)/pytest

# mypy names a package after its folder, so it reads the checkout through a link called furnisher.
lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typed && ln -sfn ../.. .venv/typed/furnisher
	cd .venv/typed && ../bin/mypy --config-file furnisher/pyproject.toml -p furnisher

.venv/ready: pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
