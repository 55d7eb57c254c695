PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-postgres test-slow test-wheel test-rewrite lint messages pins

run: .venv/installed
	$(BIN)/goi serve --demo $(ARGS)

test: lint
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow" $(ARGS)

test-slow: .venv/installed-dev
	$(BIN)/pytest -m slow $(ARGS)

# The tests that use the database, on a PostgreSQL that they start and stop.
test-postgres: .venv/installed-dev
	GOI_TEST_DATABASE=postgres $(BIN)/pytest -n 2 --dist loadfile -m "database and not slow" $(ARGS)

# Installs the wheel (or, with FROM=git, the last commit) outside the checkout, and works in its demo.
test-wheel: | $(BIN)/uv
	$(BIN)/python -m tests.install.installed $(or $(FROM),wheel)

# In an environment of its own, so that torch never enters .venv. Downloads the models that it tests.
test-rewrite: .venv-rewrite/installed
	GOI_TEST_REWRITE=1 .venv-rewrite/bin/pytest tests/rewriting_model/test_real_models.py $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Needs GNU gettext. The compiled catalogues are committed, so running Goi does not.
messages: .venv/installed-dev
	$(BIN)/goi makemessages --locale ja --no-obsolete --ignore tests --ignore benchmarks
	$(BIN)/goi compilemessages --locale ja --ignore .venv

pins: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(BIN)/pip install --quiet uv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@

.venv-rewrite/installed: requirements-rewrite.txt requirements.txt requirements-dev.txt pyproject.toml
	$(PYTHON) -m venv .venv-rewrite
	.venv-rewrite/bin/pip install --quiet --constraint requirements.txt --constraint requirements-dev.txt \
		--requirement requirements-rewrite.txt --editable '.[rewrite,postgres]' pytest pytest-django
	touch $@
