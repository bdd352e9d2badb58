# Everything that checks the project, apart from `make test`, the single file's checks (dist.mk) and those on other
# hosts (hosts.mk).

## Linters

C_FILES := $(sort $(wildcard src/*/*.[ch] src/*/*.inc src/*/*/*.[ch] src/*/*/*.inc spec/*/*.[ch] examples/*/*.c))
WEB_FILES := $(sort $(wildcard src/page/*.js src/page/*.css spec/page/*.mjs))
LUA_FOLDERS := $(wildcard lua spec examples bench tools)
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c,$(C_FILES)))
# Nearly all of clang-tidy's time goes on its analyzer's paths through each function: by default, 225,000 steps.
ANALYZER_STEPS = 20000
ANALYZER_FLAGS = -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)
# Given a relative path, the language server does not find its definitions of the standard library.
LUALS_FOLDER = $(abspath $(BUILD))/luals

.PHONY: lint lint-lua lint-c lint-shell lint-page format $(TIDY_TARGETS)

lint: lint-lua lint-c lint-shell lint-page $(if $(wildcard bench/bench.mk),bench-lint) ## run every linter; warnings are errors

lint-lua:
	luacheck --quiet $(LUA_FOLDERS) rockspec/*.rockspec .busted .luacheckrc
	stylua --check $(LUA_FOLDERS)
	lua-language-server --check=. --checklevel=Warning --logpath=$(LUALS_FOLDER)/log --metapath=$(LUALS_FOLDER)/meta

lint-c: $(TIDY_TARGETS)
	@echo "clang-format --dry-run"
	@clang-format --dry-run --Werror $(C_FILES) tools/dist/*.[ch]

# AVX2's header takes clang-tidy seconds to read, and the kernels' text is the same without it. So one file reads it.
$(filter-out tidy/src/simd/cos_sin.c,$(TIDY_TARGETS)): SIMD_FLAGS_auto = -DPERCEPTION_NO_AVX2

# With assertions on, which tell the analyzer what it may assume.
$(TIDY_TARGETS): tidy/%:
	@echo "clang-tidy $*"
	@clang-tidy --quiet $* -- $(CORE_CFLAGS) -DPERCEPTION_CHECKED -Itools/dist $(WARNINGS) $(LUA_CFLAGS:-I%=-isystem %) -fno-caret-diagnostics \
	  $(ANALYZER_FLAGS)

lint-shell:
	shellcheck .ci/run .ci/*.sh tools/*.sh

lint-page:
	biome check --config-path=.biome.json --error-on-warnings $(WEB_FILES)

format: ## format the C, the Lua, and the replay page
	@biome check --config-path=.biome.json --write --linter-enabled=false $(WEB_FILES)
	@clang-format -i $(C_FILES) tools/dist/*.[ch] $(wildcard bench/*/*.[ch] bench/*/*.[ch]pp)
	@stylua $(LUA_FOLDERS)

## Checks that the specs cannot make

HOST_LIBRARY = -l$(if $(filter jit,$(LUA)),luajit-5.1,lua$(LUA))
XVFB_PACKAGES = xvfb xauth libgl1 libglx-mesa0 libgl1-mesa-dri

.PHONY: check-structure check-no-lua run-no-lua coverage check-allocations check-install check-replay check-love

check-structure: $(MODULE) ## check that dependencies run one way, and that no C global is mutable
	@tools/check-structure.sh $(OBJECTS)

check-no-lua: ## run a C program that is linked with the core alone, and no Lua
	@$(MAKE) run-no-lua $(TEST_BUILD)

run-no-lua: $(OUT)/no_lua
	@$<

$(OUT)/no_lua: spec/api/no_lua.c $(CORE_OBJECTS) $(OUT)/commands
	@echo "link $@"
	@$(CC) $(CORE_CFLAGS) $(WARNINGS) $(SANITIZER_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -o $@ $< $(CORE_OBJECTS) \
	  $(LDFLAGS) -lm

-include $(OUT)/no_lua.d

COVERAGE = $(BUILD)/coverage
LEAST_COVERAGE = 95

coverage: ## run the specs, and fail if they miss over 5% of the C lines
	@tools/need-packages.sh gcovr
	@[ ! -d $(COVERAGE) ] || find $(COVERAGE) -name '*.gcda' -delete
	@$(MAKE) test BUILD=$(COVERAGE) CC=gcc CFLAGS='-O0 --coverage'
	@gcovr --root . --filter src/ --fail-under-line $(LEAST_COVERAGE) --sort-uncovered $(COVERAGE)

check-allocations: $(MODULE) $(OUT)/counting_host ## check that a steady update allocates nothing
	@$(LUA_ENV) $(OUT)/counting_host spec/host/steady_update.lua
	@nm --dynamic --undefined-only $(MODULE) > $(OUT)/imports
	@if grep -wE '(m|c|re|aligned_)alloc|posix_memalign|strn?dup|qsort' $(OUT)/imports; then \
	  echo "$(MODULE) can allocate behind the Lua allocator's back" >&2; exit 1; fi

$(OUT)/counting_host: spec/host/counting_host.c $(OUT)/commands
	@echo "compile $<"
	@$(COMPILE) -o $@ $< $(LDFLAGS) $(HOST_LIBRARY)

check-replay: $(MODULE) ## drive replay pages in headless Chromium, and leave screenshots in BUILD/replay
	@tools/need-packages.sh chromium nodejs
	@$(LUA_ENV) LUA_PROGRAM=$(LUA_PROGRAM) REPLAY_FOLDER=$(BUILD)/replay node spec/page/checks.mjs

ifeq ($(LUA),jit)
check-love: ## check perception.love and the game, pixel by pixel, under Xvfb
	@tools/need-packages.sh $(LUA_PACKAGES) $(LOVE_PACKAGES) $(XVFB_PACKAGES)
	@$(MAKE) all
	@$(LUA_ENV) LOVE_GRAPHICS_USE_OPENGLES=1 .ci/check-love.sh $(BUILD)/love
	@$(LUA_ENV) .ci/check-love.sh $(BUILD)/love
else
check-love:
	@$(MAKE) $@ LUA=jit
endif

# A user's install inherits none of this make's settings.
check-install: ## check each way of installing
	@env -u MAKEFLAGS -u SANITIZE -u LUA_INCDIR .ci/check-install.sh

## The pinned hashes

# Every build must give the same hashes. Most builds are made from the single file, which is quicker.
SIMULATE = spec/host/simulate.lua
HASH_BUILDS = $(BUILD)/hash
ARM64_ROOT = $(CACHE)/arm64-lua5.4
IS_X86 := $(filter x86_64,$(shell uname -m))

# What `make dist-so` is told for each. GNU's dialect and -march=native let the compiler fuse multiplies and adds.
HASH_SETTINGS_no-fast-paths = CC=gcc FAST_PATHS=0 CHECKED=1 CFLAGS=-O1
HASH_SETTINGS_scalar = CC=gcc SIMD=scalar CFLAGS=-O0
HASH_SETTINGS_base = CC=gcc SIMD=base CFLAGS=-O0
HASH_SETTINGS_gcc-native = CC=gcc CFLAGS='-std=gnu11 -O3 -march=native -ftree-slp-vectorize'
HASH_SETTINGS_clang-native = CC=clang CFLAGS='-std=gnu11 -O3 -march=native' LUA=jit
HASH_SETTINGS_neon = CC=aarch64-linux-gnu-gcc CFLAGS=-std=gnu11 LUA_INCDIR=$(ARM64_ROOT)/usr/include/lua5.4 \
  CPPFLAGS=-I$(ARM64_ROOT)/usr/include/aarch64-linux-gnu

# What runs each, if not lua5.4.
HASH_HOST_clang-native = luajit
HASH_HOST_neon = qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(ARM64_ROOT)/lib/aarch64-linux-gnu \
  $(ARM64_ROOT)/usr/bin/lua5.4

HASH_CHECKS = $(addprefix check-hash-,no-fast-paths gcc-native clang-native scalar base $(if $(IS_X86),neon))

.PHONY: arm64-tools simulate check-hash check-hash-ordinary $(HASH_CHECKS)

simulate: $(MODULE) ## run the two simulations whose hashes are pinned; ARGS=--sections, --transcript, --side-queries, --rollbacks or --recorded
	@$(LUA_ENV) $(LUA_PROGRAM) $(SIMULATE) $(ARGS)

check-hash: ## check those hashes on every compiler, instruction set and host (Lua 5.4)
check-hash: check-hash-ordinary $(HASH_CHECKS)
check-hash: check-dist check-install $(if $(IS_X86),check-windows)

check-hash-ordinary: $(MODULE)
	@printf 'ordinary: '
	@$(LUA_ENV) $(LUA_PROGRAM) $(SIMULATE)
	@printf 'with side queries, rollbacks and a recording: '
	@$(LUA_ENV) $(LUA_PROGRAM) $(SIMULATE) --side-queries --rollbacks --recorded

$(HASH_CHECKS): check-hash-%: $(DIST_FILES)
	@$(MAKE) dist-so OUT=$(HASH_BUILDS)/$* LUA=5.4 SIMD=auto $(HASH_SETTINGS_$*)
	@printf '$*: ' >&2
	@env -u LUA_PATH_5_4 -u LUA_CPATH_5_4 LUA_PATH= LUA_CPATH='$(HASH_BUILDS)/$*-dist/?.so' \
	  $(or $(HASH_HOST_$*),lua5.4) $(SIMULATE) $(ARGS)

check-hash-neon: $(ARM64_ROOT)/usr/bin/lua5.4 arm64-tools

arm64-tools:
	@tools/need-packages.sh gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

$(ARM64_ROOT)/usr/bin/lua5.4:
	@.ci/fetch-arm64-lua.sh $(ARM64_ROOT)

## Hardening

.PHONY: any-order check-out-of-memory check-limits check-soak check-threads refuse-allocations run-threads

SEEDS = 1-500
# QUICK=1 gives the short forms that CI runs.
QUICK_OPTION = $(if $(QUICK),--quick)

# The long run of a spec that `make test` runs briefly.
any-order: ## make random calls, good and junk, under the sanitizers; SEEDS=FIRST-LAST
	@ANY_ORDER_SEEDS='$(SEEDS)' $(MAKE) test SANITIZE=1 SPEC=spec/hardening/any_order_spec.lua

$(OUT)/failing_host $(OUT)/threads_host: $(OUT)/%: spec/host/%.c $(MODULE)
	@echo "compile $<"
	@$(COMPILE) -pthread -o $@ $< $(LDFLAGS) $(HOST_LIBRARY)

check-out-of-memory: ## fail each allocation in turn, under the sanitizers; QUICK=1 samples
	@$(MAKE) refuse-allocations SANITIZE=1

# A small quarantine keeps the process quick to fork.
refuse-allocations: $(OUT)/failing_host
	@$(LUA_ENV) ASAN_OPTIONS=quarantine_size_mb=1:malloc_context_size=0 $< spec/host/out_of_memory.lua $(QUICK_OPTION)

check-limits: $(MODULE) ## check each limit, and that extremes do not hang; QUICK=1 skips the largest
	@$(LUA_ENV) $(LUA_PROGRAM) spec/host/limits.lua $(QUICK_OPTION)

check-soak: $(MODULE) $(OUT)/counting_host ## check that a million updates hold memory flat; QUICK=1 makes 20,000
	@$(LUA_ENV) $(OUT)/counting_host spec/host/soak.lua $(if $(QUICK),20000,1000000)

# The module stays loaded, since ThreadSanitizer cannot see the loader's lock and takes unloading for a race.
check-threads: ## run two Lua states on two threads, under ThreadSanitizer; QUICK=1 plays less
	@$(MAKE) run-threads OUT=$(BUILD)/$(LUA)-threads SANITIZE= CFLAGS='-g1 -O0 -fsanitize=thread' LDFLAGS=-Wl,-z,nodelete

run-threads: $(OUT)/threads_host
	@$(LUA_ENV) TSAN_OPTIONS=halt_on_error=1 $< spec/host/threads.lua $(QUICK_OPTION)

## Fuzzing

# libFuzzer drives the geometry. The readers of files get mutated samples.
SECONDS = 600
FUZZ_BUILD = $(BUILD)/fuzz
FUZZER = $(FUZZ_BUILD)/5.4-checked/geometry_fuzzer
FUZZ_PACKAGES = clang-14 libclang-rt-14-dev lua5.4 liblua5.4-dev lua-dkjson lua-expat lua-zlib
FUZZ_CC = clang-14
# Tracing comparisons helps a fuzzer to guess magic bytes, of which geometry has none.
FUZZ_CFLAGS = -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow \
  -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp
FUZZ_GEOMETRY = $(LUA_ENV) $(FUZZER) -timeout=60 -max_len=2048 -len_control=0 -verbosity=0 -print_funcs=0 -use_cmp=0 -print_final_stats=1 \
  -artifact_prefix=$(FUZZ_BUILD)/

.PHONY: fuzz fuzz-geometry fuzz-readers fuzz-saves fuzz-quick fuzz-replay fuzzer mutate-files

fuzz: fuzz-geometry fuzz-readers fuzz-saves ## fuzz the geometry, the readers of files and saves, each for about SECONDS=600

fuzz-geometry: fuzzer
	@mkdir -p $(FUZZ_BUILD)/corpus
	@$(FUZZ_GEOMETRY) -max_total_time=$(SECONDS) $(FUZZ_BUILD)/corpus

fuzz-readers:
	@tools/need-packages.sh $(FUZZ_PACKAGES)
	@$(MAKE) mutate-files $(TEST_BUILD) ARGS='--seconds $(SECONDS)'

# The long run of a spec that `make test` runs briefly. A seed takes about a fifth of a second.
fuzz-saves:
	@SAVE_SEEDS=$$((5 * $(SECONDS))) $(MAKE) test SANITIZE=1 SPEC='spec/save/random_saves_spec.lua --filter=damaged'

mutate-files: $(MODULE)
	@mkdir -p $(FUZZ_BUILD)
	@$(LUA_ENV) $(LUA_PROGRAM) spec/fuzz/readers.lua $(FUZZ_BUILD) $(ARGS)

# Fixed inputs, since libFuzzer's own follow coverage, which varies with Lua's hashing from run to run.
fuzz-quick: fuzzer ## a short pass of both, from fixed seeds
	@mkdir -p $(FUZZ_BUILD)/seeds
	@for seed in $$(seq 600); do echo $$seed > $(FUZZ_BUILD)/seeds/$$seed; done
	@$(FUZZ_GEOMETRY) -runs=0 -detect_leaks=0 $(FUZZ_BUILD)/seeds
	@$(MAKE) mutate-files $(TEST_BUILD) ARGS='--runs 500'

fuzz-replay: fuzzer ## run the INPUT=file that fuzzing the geometry saved
	@$(FUZZ_GEOMETRY) $(INPUT)

fuzzer:
	@tools/need-packages.sh $(FUZZ_PACKAGES)
	@$(MAKE) $(FUZZER) BUILD=$(FUZZ_BUILD) LUA=5.4 SIMD=auto FAST_PATHS=1 CHECKED=1 SANITIZE= \
	  CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)'

$(OUT)/geometry_fuzzer: spec/fuzz/geometry_host.c $(OBJECTS)
	@echo "link $@"
	@$(COMPILE) -fsanitize=fuzzer -o $@ $< $(OBJECTS) $(LDFLAGS) -llua5.4 -lm

## CI

# The jobs go in parallel, longest first. What two of them share is built before either starts.
CI_JOBS = ci-sanitize ci-test ci-hash ci-lint ci-jit ci-5.1 ci-5.5 ci-out-of-memory ci-endurance
# What does not fit in CI's time.
LONG_JOBS = long-hash long-sanitize long-fuzz long-threads ci-5.2 ci-5.3

# The random specs and the geometry exercise the C core, which is the same on every Lua.
QUICK_SPECS = --exclude-pattern=^random_
BINDING_SPECS = $(QUICK_SPECS) $(addprefix spec/,agent awareness base bind cli docs files hardening host light record \
  rollback rules save together world)
LUA55_INCDIR = /usr/include/lua5.5

.PHONY: ci check-long ci-shared $(CI_JOBS) $(LONG_JOBS)

ci: $(CI_JOBS) ## run every job of CI, once .ci/run has installed what they need

check-long: $(LONG_JOBS) ## run the checks that CI has no time for: more builds, more Luas, fuzzing and threads

ci-shared:
	$(MAKE) all dist $(LUA_SOURCE)/lua.c

ci-test ci-hash long-hash ci-5.1 ci-5.2 ci-5.3 ci-5.5: ci-shared

ci-test:
	$(MAKE) test
	$(MAKE) demo
	$(MAKE) check-replay
	$(MAKE) rts
	$(MAKE) check-allocations check-structure
	$(MAKE) check-no-lua
	$(MAKE) mutate-files CHECKED=1 ARGS='--runs 200'

ci-sanitize:
	$(MAKE) test SANITIZE=1 SPEC='$(QUICK_SPECS)'

ci-jit:
	$(MAKE) test LUA=jit SIMD=base CFLAGS=-O1 SPEC='$(QUICK_SPECS)'
	$(MAKE) check-love LUA=jit SIMD=base CFLAGS=-O1 CHECKED=1

ci-5.1 ci-5.2 ci-5.3: ci-%:
	@tools/need-packages.sh lua$* liblua$*-$(if $(filter 5.1,$*),0-)dev
	$(MAKE) test-dist LUA=$* CFLAGS=-O0 SPEC='$(BINDING_SPECS)'

# Debian has no LuaExpat or lua-zlib for 5.5.
ci-5.5:
	$(MAKE) test-dist LUA=5.5 LUA_INCDIR=$(LUA55_INCDIR) CFLAGS=-O0 SPEC='$(BINDING_SPECS) --exclude-pattern=tiled'

# One make for all of these, since they share the single file and its object file.
ci-hash:
	$(MAKE) check-hash-ordinary check-hash-no-fast-paths check-hash-scalar check-install check-dist check-embed \
	  check-refusals

ci-lint:
	$(MAKE) lint

# Each waits for the job that builds what it uses.
ci-out-of-memory: ci-sanitize
	$(MAKE) check-out-of-memory QUICK=1

ci-endurance: ci-test
	$(MAKE) check-limits check-soak QUICK=1

long-hash:
	@$(if $(IS_X86),tools/need-packages.sh $(WINE_PACKAGES))
	$(MAKE) $(filter-out check-hash-scalar check-hash-no-fast-paths,$(HASH_CHECKS)) $(if $(IS_X86),check-windows) check-stack

long-sanitize:
	$(MAKE) test SANITIZE=1 SPEC='--pattern=^random_.*_spec'

long-fuzz:
	$(MAKE) fuzz-quick

long-threads:
	$(MAKE) check-threads QUICK=1
