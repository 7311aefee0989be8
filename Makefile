PYTHON ?= python3
PORT ?= 8000
FUZZ_SECONDS ?= 60
FUZZ_SEED ?= $(shell date +%s)

.PHONY: serve serve-gpu check-gpu image pictures test lint fuzz lock

serve: .venv/serve.installed
	exec .venv/bin/judou serve --port $(PORT)

serve-gpu: .venv-gpu/serve-gpu.installed
	exec .venv-gpu/bin/judou serve --port $(PORT) --device cuda

check-gpu: .venv-gpu/check-gpu.installed
	.venv-gpu/bin/python -m benchmarks gpu

# TARGET is cpu, cuda or export. BASE names another base image, and ENGINE the builder.
image:
	scripts/image.sh

pictures: .venv/dev.installed
	.venv/bin/python -m scripts.accuracy_plot
	.venv/bin/python -m scripts.screenshot

# One thread each, or the test processes would fight over the cores.
test: lint
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The fuzzers that `test` runs briefly, each for FUZZ_SECONDS of CPU time, with a new seed.
fuzz: .venv/dev.installed
	OMP_NUM_THREADS=1 FUZZ_SECONDS=$(FUZZ_SECONDS) FUZZ_SEED=$(FUZZ_SEED) .venv/bin/pytest tests/fuzzing

lint: .venv/dev.installed
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

.venv/bin/pip .venv-gpu/bin/pip:
	$(PYTHON) -m venv $(@:/bin/pip=)

.venv/serve.installed: requirements/serve.txt pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --no-deps --requirement $< --editable .
	touch $@

# As constraints, so that a CPU build of torch does not bring the CUDA libraries with it.
.venv/dev.installed: requirements/dev.txt pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --no-compile --constraint $< --editable '.[export,tracing,dev]'
	touch $@

.venv-gpu/serve-gpu.installed: requirements/serve-gpu.txt pyproject.toml | .venv-gpu/bin/pip
	.venv-gpu/bin/pip install --quiet --no-deps --requirement $< --editable .
	touch $@

# Training's packages too, but for the CPU's onnxruntime, which would overwrite the GPU's.
.venv-gpu/check-gpu.installed: requirements/export.txt .venv-gpu/serve-gpu.installed
	grep -v '^onnxruntime==' $< > $(@D)/export.txt
	.venv-gpu/bin/pip install --quiet --no-deps --requirement $(@D)/export.txt
	touch $@

# Needs uv. The other files are cut from dev.txt, so that what ships is what was tested.
LOCK = uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command 'make lock'
lock:
	$(LOCK) pyproject.toml --all-extras --output-file requirements/dev.txt
	$(LOCK) pyproject.toml --constraint requirements/dev.txt --extra export --output-file requirements/export.txt
	$(LOCK) pyproject.toml --constraint requirements/dev.txt --extra tracing --output-file requirements/serve.txt
	sed 's/^onnxruntime==/onnxruntime-gpu[cuda,cudnn]==/' requirements/serve.txt \
		| $(LOCK) - --constraint requirements/dev.txt --output-file requirements/serve-gpu.txt
