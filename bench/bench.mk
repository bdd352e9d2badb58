# The benchmarks.
#   ONLY=sight,teams    the files of bench/suites to run
#   LEVELS=E1M5,MAP28   the Freedoom levels to run them on
#   SIDE=core           loop one side, named as it is printed, for five seconds
#   UNDER='perf record' a command to run the benchmark under
#   TREE=../other       time the module as built in another checkout; not for suites that time the core from C
#   CHART=chart.svg     where bench-chart draws

ONLY = $(sort $(basename $(notdir $(wildcard bench/suites/*.lua))))
# Nothing is tuned on E4M9.
LEVELS = E4M7 MAP12 E4M9
SIDE =
UNDER =
TREE =
CHART = docs/performance.svg

COMMA = ,
SUITES = $(subst $(COMMA), ,$(ONLY))
LOVE_SUITES = $(filter love luajit,$(SUITES))
PLAIN_SUITES = $(filter-out love luajit,$(SUITES))

BENCH_RESULTS = $(BUILD)/bench-results.txt
BENCH_PATH = ./?.lua;$(or $(TREE),.)/lua/?.lua;$(or $(TREE),.)/lua/?/init.lua
# Lua takes perception/core.so from TREE before it looks inside this checkout's perception.so.
TREE_OUT = $(if $(TREE),$(TREE)/build/$(LUA),$(OUT))
BENCH_ENV = LUA_PATH_5_4='$(BENCH_PATH)' LUA_CPATH_5_4='$(if $(TREE),$(TREE_OUT)/?.so;)$(BENCH_OUT)/?.so'
BENCH_PACKAGES = lua5.4 liblua5.4-dev g++ libembree-dev libbox2d-dev libcgal-dev
BENCH_OUT = $(OUT)/bench
BENCH_MODULE = $(BENCH_OUT)/perception.so
BENCH_SOURCES := $(sort $(wildcard bench/native/*.c bench/native/*.cpp))
BENCH_OBJECTS = $(BENCH_SOURCES:bench/native/%=$(BENCH_OUT)/%.o)
HARNESS_MODULE = $(BENCH_OUT)/perception/bench/harness.so
# CGAL is slow to compile, so it has a library of its own, built only for the suite that needs it.
CGAL_MODULE = $(BENCH_OUT)/perception/bench/cgal.so
CGAL_OBJECT = $(BENCH_OUT)/cgal.cpp.o
BENCH_TIDY_TARGETS := $(addprefix bench-tidy/,$(BENCH_SOURCES))

# The core is linked just as it ships, while the peers' loops may use all that this processor has.
BENCH_CFLAGS = -D_POSIX_C_SOURCE=200809L
BENCH_CXXFLAGS = -std=c++17 -O3 -march=native -fno-math-errno -fno-plt -DNDEBUG -fvisibility=hidden -fPIC \
  -Wall -Wextra -Wshadow -Wno-psabi $(if $(WERROR),-Werror)

.PHONY: bench bench-run bench-love bench-tree bench-chart bench-lint bench-lint-cgal bench-packages \
  $(BENCH_TIDY_TARGETS)

## Benchmarks

bench: ## time the module beside Embree, Box2D, CGAL and LÖVE; ONLY=suite LEVELS=E4M7
	@tools/need-packages.sh $(BENCH_PACKAGES) freedoom
	@mkdir -p $(BUILD) && : > $(BENCH_RESULTS)
	@$(if $(PLAIN_SUITES),$(MAKE) LUA=5.4 bench-run)
	@$(if $(LOVE_SUITES),$(MAKE) LUA=jit bench-love)
	@$(if $(SIDE),,$(BENCH_ENV) lua5.4 bench/summary.lua $(BENCH_RESULTS))

bench-run bench-love: export BENCH_SIDE = $(SIDE)
bench-run bench-love: $(if $(TREE),bench-tree)

# These suites reach into the module's structures, which another checkout may lay out differently.
CORE_SUITES = far_views memory placement recording rollback scans sight surfaces views

bench-tree:
	@[ -f '$(TREE_OUT)/perception/core.so' ] || { echo "run 'make LUA=$(LUA)' in $(TREE) first" >&2; exit 1; }
	@[ -z '$(filter $(CORE_SUITES),$(SUITES))' ] || \
	  { echo "with TREE, ONLY must leave out $(filter $(CORE_SUITES),$(SUITES))" >&2; exit 1; }

bench-run: $(BENCH_MODULE) $(if $(filter far_views,$(SUITES)),$(CGAL_MODULE))
	@$(BENCH_ENV) $(UNDER) $(LUA_PROGRAM) bench/run.lua $(BENCH_RESULTS) '$(PLAIN_SUITES)' '$(LEVELS)' "$$BENCH_SIDE"

# LÖVE loads the module as it ships, and of bench/native only the clock.
bench-love:
	@tools/need-packages.sh $(LUA_PACKAGES) $(LOVE_PACKAGES)
	@$(MAKE) $(MODULE) $(HARNESS_MODULE)
	@LUA_PATH='$(BENCH_PATH)' LUA_CPATH='$(TREE_OUT)/?.so;$(BENCH_OUT)/?.so' \
	  $(UNDER) love bench/love $(BENCH_RESULTS) '$(LOVE_SUITES)' '$(LEVELS)' "$$BENCH_SIDE"

bench-chart: ## draw docs/performance.svg from the last `make bench`
	@$(BENCH_ENV) lua5.4 bench/chart.lua $(BENCH_RESULTS) $(CHART)

$(HARNESS_MODULE): $(BENCH_OUT)/harness.c.o
	@mkdir -p $(@D)
	@echo "link $@"
	@$(LINK) $(LIBFLAG) -o $@ $^

# Unloading Embree when Lua closes crashes the process, hence nodelete.
$(BENCH_MODULE): $(OBJECTS) $(filter-out $(CGAL_OBJECT),$(BENCH_OBJECTS))
	@echo "link $@"
	@$(CXX) $(LDFLAGS) -shared -Wl,-z,nodelete -o $@ $^ -lembree3 -lbox2d

$(CGAL_MODULE): $(CGAL_OBJECT) $(BENCH_OUT)/harness.c.o
	@mkdir -p $(@D)
	@echo "link $@"
	@$(CXX) $(LDFLAGS) -shared -Wl,-z,nodelete -o $@ $^ -lmpfr -lgmp

# CGAL's interval arithmetic changes the rounding mode.
$(CGAL_OBJECT): BENCH_CXXFLAGS += -frounding-math

# The limit on stack frames is for the module, and not for its benchmarks.
$(BENCH_OBJECTS): private FRAME_WARNING =

$(BENCH_OUT)/%.c.o: bench/native/%.c bench/bench.mk $(OUT)/commands
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(COMPILE) $(BENCH_CFLAGS) -MMD -MP -c -o $@ $<

$(BENCH_OUT)/%.cpp.o: bench/native/%.cpp bench/bench.mk
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(CXX) $(BENCH_CXXFLAGS) $(LUA_CFLAGS) -MMD -MP -c -o $@ $<

# clang-tidy takes minutes over CGAL's headers, so that file has a target of its own.
CGAL_TIDY_TARGET = bench-tidy/bench/native/cgal.cpp

bench-lint-cgal: $(CGAL_TIDY_TARGET) ## run clang-tidy on the CGAL peer; takes minutes

bench-lint: $(filter-out $(CGAL_TIDY_TARGET),$(BENCH_TIDY_TARGETS))
	@clang-format --dry-run --Werror $(BENCH_SOURCES) $(wildcard bench/native/*.h bench/native/*.hpp)

bench-packages:
	@tools/need-packages.sh $(BENCH_PACKAGES)

$(BENCH_TIDY_TARGETS): bench-tidy/%: bench-packages
	@echo "clang-tidy $*"
	@clang-tidy --quiet $* -- $(LUA_CFLAGS:-I%=-isystem %) -fno-caret-diagnostics \
	  $(if $(filter %.c,$*),$(CORE_CFLAGS) $(WARNINGS) $(BENCH_CFLAGS),$(BENCH_CXXFLAGS))

-include $(BENCH_OBJECTS:.o=.d)
