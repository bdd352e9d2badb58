# Fuzzes the geometry with libFuzzer, and the readers of files with mutated samples.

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

CI_QUICK += ci-fuzz

.PHONY: fuzz fuzz-geometry fuzz-readers fuzz-quick fuzz-replay fuzzer mutate-files

fuzz: fuzz-geometry fuzz-readers ## fuzz the geometry, then the readers of files, each for SECONDS=600

fuzz-geometry: fuzzer
	@mkdir -p $(FUZZ_BUILD)/corpus
	@$(FUZZ_GEOMETRY) -max_total_time=$(SECONDS) $(FUZZ_BUILD)/corpus

fuzz-readers:
	@tools/need-packages.sh $(FUZZ_PACKAGES)
	@$(MAKE) mutate-files $(TEST_BUILD) ARGS='--seconds $(SECONDS)'

mutate-files: $(MODULE)
	@mkdir -p $(FUZZ_BUILD)
	@$(LUA_ENV) $(LUA_PROGRAM) spec/fuzz/readers.lua $(FUZZ_BUILD) $(ARGS)

# Fixed inputs, since libFuzzer's own follow coverage, which varies with Lua's hashing from run to run.
fuzz-quick: fuzzer ## a short pass of both, from fixed seeds
	@mkdir -p $(FUZZ_BUILD)/seeds
	@for seed in $$(seq 600); do echo $$seed > $(FUZZ_BUILD)/seeds/$$seed; done
	@$(FUZZ_GEOMETRY) -runs=0 -detect_leaks=0 $(FUZZ_BUILD)/seeds
	@$(MAKE) mutate-files $(TEST_BUILD) ARGS='--runs 500'

# The readers run on the checked module, which ci-test shares.
ci-fuzz: ci-shared
	$(MAKE) fuzz-quick

fuzz-replay: fuzzer ## run the INPUT=file that fuzzing the geometry saved
	@$(FUZZ_GEOMETRY) $(INPUT)

fuzzer:
	@tools/need-packages.sh $(FUZZ_PACKAGES)
	@$(MAKE) $(FUZZER) BUILD=$(FUZZ_BUILD) LUA=5.4 SIMD=auto FAST_PATHS=1 CHECKED=1 SANITIZE= \
	  CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)'

$(OUT)/geometry_fuzzer: spec/fuzz/geometry_host.c $(OBJECTS)
	@echo "link $@"
	@$(COMPILE) -fsanitize=fuzzer -o $@ $< $(OBJECTS) $(LDFLAGS) -llua5.4 -lm
