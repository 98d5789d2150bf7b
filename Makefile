# A short front for CMake. Pass its options in CMAKE_FLAGS, and another folder in BUILD.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
DEBIAN_ROOT ?= $(BUILD)-debian/base
INSTALLED = astray_cli astray_shared astray_manual
MAKEFLAGS += --no-print-directory

.PHONY: build configure demo test test-report test-all sanitize lint format bench install clean
.PHONY: test-accuracy app test-app r-package r-install test-r
.PHONY: packages test-packages test-clang test-debian test-aarch64
.PHONY: python-install python-sdist test-python test-fronts bench-fronts bench-features

build: configure
	cmake --build $(BUILD) -j $(JOBS) --target astray_cli

configure:
	@scripts/install-packages build
	@cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)

demo: build
	$(BUILD)/astray demo --report $(BUILD)/demo.html
	@printf '\nThe report: %s\n' "$(abspath $(BUILD))/demo.html"

test:
	@scripts/install-packages test
	@$(MAKE) configure CMAKE_FLAGS="-DASTRAY_TESTS=ON $(CMAKE_FLAGS)"
	cmake --build $(BUILD) -j $(JOBS)
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure

sanitize:
	@$(MAKE) test BUILD=$(BUILD)-sanitize \
	    CMAKE_FLAGS="-DASTRAY_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=RelWithDebInfo $(CMAKE_FLAGS)"

test-report: build node_modules
	@scripts/install-packages report
	ASTRAY_BUILD=$(BUILD) npm test --silent

app:
	@scripts/install-packages app
	@scripts/app-libraries $(BUILD)-app/libraries
	@cmake -S . -B $(BUILD)-app --log-level=WARNING --no-warn-unused-cli --toolchain cmake/wasm.cmake \
	    -DCMAKE_PREFIX_PATH=$(abspath $(BUILD)-app/libraries) $(CMAKE_FLAGS)
	cmake --build $(BUILD)-app -j $(JOBS)
	@mkdir -p $(BUILD)
	cp $(BUILD)-app/astray.html $(BUILD)

test-app: build app node_modules
	@scripts/install-packages report
	ASTRAY_BUILD=$(BUILD) npm run --silent test:app

r-package: build
	@scripts/install-packages r
	scripts/r-package $(BUILD) $(BUILD)-r

r-install: r-package
	R CMD INSTALL --library=$(BUILD)-r/library $(BUILD)-r/astray_*.tar.gz

test-r: r-package
	scripts/r-check $(BUILD)-r

python-install:
	@scripts/install-packages build
	scripts/python-package install

python-sdist: build
	scripts/python-package sdist $(BUILD)

PYTHON = scripts/python-tool build-python/venv/bin/python

test-python: python-install
	$(PYTHON) -m pytest -q tests/python

WITH_FRONTS = ASTRAY_BUILD=$(BUILD) R_LIBS=$(abspath $(BUILD)-r/library)

test-fronts: python-install r-install
	cmake --build $(BUILD) -j $(JOBS) --target astray_shared
	$(WITH_FRONTS) $(PYTHON) -m pytest -q tests/fronts

test-accuracy: build
	scripts/python-tool python -B bench/simulated.py $(BUILD)/astray

test-all: test test-accuracy test-report test-app test-r test-python test-fronts test-packages sanitize

node_modules: package-lock.json
	@scripts/install-packages lint
	npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
	@touch $@

lint: node_modules
	@scripts/install-packages lint
	@scripts/lint

format: node_modules
	@scripts/install-packages lint
	@scripts/lint --format

bench: build
	scripts/python-tool python bench/speed.py $(BUILD)/astray $(BENCH_FLAGS)

bench-fronts: python-install r-install
	$(WITH_FRONTS) $(PYTHON) bench/fronts.py $(BENCH_FLAGS)

bench-features: python-install r-install
	$(WITH_FRONTS) $(PYTHON) bench/features.py $(BENCH_FLAGS)

install: configure
	cmake --build $(BUILD) -j $(JOBS) --target $(INSTALLED)
	cmake --install $(BUILD) --prefix $(PREFIX)

packages: configure
	@scripts/install-packages packages
	cmake --build $(BUILD) -j $(JOBS) --target $(INSTALLED)
	rm -rf $(BUILD)/packages
	cd $(BUILD) && cpack -B packages && cpack -B packages --config CPackSourceConfig.cmake

test-packages: packages
	@scripts/install-packages test-packages
	ASTRAY_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/cli \
	    python3 -B -m unittest discover -s tests/packages

test-clang:
	@scripts/install-packages clang
	@CC=clang CXX=clang++ $(MAKE) test BUILD=$(BUILD)-clang CMAKE_FLAGS="-DASTRAY_WERROR=ON $(CMAKE_FLAGS)"

# These two need root, and test the last commit in a clean Debian, leaving this machine's alone.
test-debian: packages
	scripts/in-debian-root $(DEBIAN_ROOT) 'make demo; make test'
	scripts/in-debian-root $(DEBIAN_ROOT) 'apt-get install -y -qq ./astray_*.deb; astray demo' \
	    $(BUILD)/packages/astray_*.deb

test-aarch64:
	scripts/in-debian-root $(DEBIAN_ROOT) 'scripts/install-packages aarch64; \
	    make test CMAKE_FLAGS="--toolchain cmake/aarch64.cmake -DASTRAY_WERROR=ON"'

clean:
	rm -rf $(BUILD) $(addprefix $(BUILD)-,sanitize lint clang r debian app) build-python
