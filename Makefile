# A thin front for CMake. Each target first names and installs the Debian packages that it lacks.

BUILD = build
PREFIX = /usr/local
JOBS = $(shell nproc)
CMAKE_FLAGS =

MAKEFLAGS += --no-print-directory
# A new build directory starts without tests and benchmarks; the targets that need them turn them on.
first_flags = $(if $(shell ls "$(BUILD)/CMakeCache.txt" 2>/dev/null),,-DLUCIDGC_TESTS=OFF -DLUCIDGC_BENCHMARKS=OFF)
configure = cmake -S . -B "$(BUILD)" --log-level=WARNING $(first_flags) $(CMAKE_FLAGS)
compile = cmake --build "$(BUILD)" --parallel $(JOBS)

.PHONY: all demo check bench lint install package clean
# The targets share one build directory.
.NOTPARALLEL:

all:
	@scripts/require build
	@$(configure)
	@$(compile) --target product

demo: all
	@scripts/require demo
	@scripts/demo "$(BUILD)"

check:
	@scripts/require build check
	@$(configure) -DLUCIDGC_TESTS=ON -DLUCIDGC_BENCHMARKS=ON
	@$(compile)
	@cd "$(BUILD)" && ctest --parallel $(JOBS) --output-on-failure --no-tests=error

bench:
	@scripts/require build bench
	@$(configure) -DLUCIDGC_BENCHMARKS=ON
	@$(compile)
	@bench/run "$(BUILD)"

lint:
	@scripts/require build check bench lint
	@$(configure) -DLUCIDGC_TESTS=ON -DLUCIDGC_BENCHMARKS=ON
	@scripts/lint "$(BUILD)"

# Not every shell expands the tilde in PREFIX=~/folder.
install: all
	@DESTDIR="$(DESTDIR)" cmake --install "$(BUILD)" --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: all
	@scripts/require package
	@cd "$(BUILD)" && cpack

clean:
	@test ! -f "$(BUILD)/CMakeCache.txt" || cmake --build "$(BUILD)" --target clean
