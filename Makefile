# A short front for CMake. Pass its options in CMAKE_FLAGS, and another folder in BUILD.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

.PHONY: build configure demo test test-report test-all sanitize lint format bench install clean
.PHONY: r-package r-install test-r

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

r-package: build
	@scripts/install-packages r
	scripts/r-package $(BUILD) $(BUILD)-r

r-install: r-package
	R CMD INSTALL --library=$(BUILD)-r/library $(BUILD)-r/astray_*.tar.gz

test-r: r-package
	scripts/r-check $(BUILD)-r

test-all: test test-report test-r sanitize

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

install: configure
	cmake --build $(BUILD) -j $(JOBS) --target astray_cli astray_shared
	cmake --install $(BUILD) --prefix $(PREFIX)

clean:
	rm -rf $(BUILD) $(BUILD)-r $(BUILD)-sanitize $(BUILD)-lint
