# A thin front for CMake. Each target first names and installs the Debian packages that it lacks.

BUILD = build
PREFIX = /usr/local
JOBS = $(shell nproc)
CMAKE_FLAGS =
CTEST_FLAGS =
CLIENTS_FLAGS =
FUZZ_FLAGS =
SANITIZE_FLAGS =
SOAK_FLAGS =
SCALE_FLAGS =
JVM_STRESS_FLAGS =
JVM_BENCH_FLAGS =

MAKEFLAGS += --no-print-directory
# A new build directory starts without tests; the targets that need them turn them on.
first_flags = $(if $(shell ls "$(BUILD)/CMakeCache.txt" 2>/dev/null),,-DLUCIDGC_TESTS=OFF)
configure = cmake -S . -B "$(BUILD)" --log-level=WARNING -DLUCIDGC_BENCHMARKS=ON $(first_flags) $(CMAKE_FLAGS)
compile = cmake --build "$(BUILD)" --parallel $(JOBS)

.PHONY: all jdk product demo check sanitize faults clients fuzz bench soak scale jvm-stress jvm-bench lint install package clean
# The targets share one build directory.
.NOTPARALLEL:

all: jdk
	@scripts/require build
	@$(configure)
	@$(compile) --target programs

# Without one, everything but the HotSpot agent is built.
jdk:
	@scripts/require java

# Only what is installed.
product:
	@scripts/require build
	@$(configure)
	@$(compile) --target product

demo: product
	@scripts/require demo
	@scripts/demo "$(BUILD)"

check:
	@scripts/require build check
	@$(configure) -DLUCIDGC_TESTS=ON
	@$(compile)
	@cd "$(BUILD)" && ctest --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)

clients: product
	@scripts/require clients
	@tests/clients/compare "$(BUILD)" $(CLIENTS_FLAGS)

faults:
	@scripts/require build check
	@$(configure) -DLUCIDGC_TESTS=ON
	@$(compile) --target fault_programs lucidgc_jvm jvm_test_programs
	@BUILD_DIRECTORY="$(BUILD)" THOROUGH=1 python3 -B tests/faults/test_faults.py
	@BUILD_DIRECTORY="$(BUILD)" python3 -B tests/faults/sweep.py
	@BUILD_DIRECTORY="$(BUILD)" python3 -B tests/faults/agent_sweep.py

# It has build directories of its own, inside that one.
sanitize:
	@scripts/require build check sanitize
	@JOBS=$(JOBS) scripts/sanitize "$(BUILD)" $(SANITIZE_FLAGS) $(CTEST_FLAGS)

bench: jdk
	@scripts/require build bench
	@$(configure)
	@$(compile) --target programs
	@bench/run "$(BUILD)"

fuzz:
	@scripts/require build check fuzz
	@$(configure) -DLUCIDGC_TESTS=ON
	@$(compile) --target product jvm_test_programs fuzz_subject
	@BUILD_DIRECTORY="$(BUILD)" tests/fuzz/fuzz --jobs $(JOBS) $(FUZZ_FLAGS)

soak:
	@scripts/require build check
	@$(configure) -DLUCIDGC_TESTS=ON
	@$(compile) --target product soak_programs
	@BUILD_DIRECTORY="$(BUILD)" tests/soak/soak $(SOAK_FLAGS)

scale: product
	@$(compile) --target scale-boehm scale-precise
	@bench/scale/measure "$(BUILD)" $(SCALE_FLAGS)

jvm-stress:
	@scripts/require build check
	@$(configure) -DLUCIDGC_TESTS=ON
	@$(compile) --target product jvm_test_programs
	@BUILD_DIRECTORY="$(BUILD)" tests/jvm/stress $(JVM_STRESS_FLAGS)

jvm-bench: jdk product
	@scripts/require bench
	@bench/jvm "$(BUILD)" $(JVM_BENCH_FLAGS)

lint:
	@scripts/require build check bench lint
	@$(configure) -DLUCIDGC_TESTS=ON
	@scripts/lint "$(BUILD)"

# Not every shell expands the tilde in PREFIX=~/folder.
install: jdk product
	@DESTDIR="$(DESTDIR)" cmake --install "$(BUILD)" --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: jdk product
	@scripts/require package
	@cd "$(BUILD)" && cpack

clean:
	@test ! -f "$(BUILD)/CMakeCache.txt" || cmake --build "$(BUILD)" --target clean
