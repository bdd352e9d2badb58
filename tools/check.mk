# Linters, formatters, and the checks that busted cannot make.

C_FILES := $(sort $(wildcard src/*/*.[ch] src/*/*.inc src/*/*/*.[ch] src/*/*/*.inc spec/*/*.[ch] examples/*/*.c))
LUA_FOLDERS := $(wildcard lua spec examples bench tools)
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c,$(C_FILES)))
# Nearly all of clang-tidy's time goes on its analyzer's paths through each function: by default, 225,000 steps.
ANALYZER_STEPS = 40000
ANALYZER_FLAGS = -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)
# Given a relative path, the language server does not find its definitions of the standard library.
LUALS_FOLDER = $(abspath $(BUILD))/luals

.PHONY: lint lint-lua lint-c lint-shell format $(TIDY_TARGETS)

## Checks

lint: lint-lua lint-c lint-shell $(if $(wildcard bench/bench.mk),bench-lint) ## run every linter; warnings are errors

lint-lua:
	luacheck --quiet $(LUA_FOLDERS) rockspec/*.rockspec .busted .luacheckrc
	stylua --check $(LUA_FOLDERS)
	lua-language-server --check=. --checklevel=Warning --logpath=$(LUALS_FOLDER)/log --metapath=$(LUALS_FOLDER)/meta

lint-c: $(TIDY_TARGETS)
	@echo "clang-format --dry-run"
	@clang-format --dry-run --Werror $(C_FILES) tools/dist/*.[ch]

$(TIDY_TARGETS): tidy/%:
	@echo "clang-tidy $*"
	@clang-tidy --quiet $* -- $(CORE_CFLAGS) -Itools/dist $(WARNINGS) $(LUA_CFLAGS:-I%=-isystem %) -fno-caret-diagnostics \
	  $(ANALYZER_FLAGS)

lint-shell:
	shellcheck .ci/run tools/*.sh

format: ## format the C and the Lua
	@clang-format -i $(C_FILES) tools/dist/*.[ch] $(wildcard bench/*/*.[ch] bench/*/*.[ch]pp)
	@stylua $(LUA_FOLDERS)

.PHONY: check-structure check-no-lua run-no-lua coverage check-allocations check-install check-replay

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
	@$(COMPILE) -o $@ $< $(LDFLAGS) -l$(if $(filter jit,$(LUA)),luajit-5.1,lua$(LUA))

check-replay: $(MODULE) ## drive a replay page in headless Chromium
	@$(LUA_ENV) tools/check-replay.sh $(LUA_PROGRAM) $(BUILD)/replay

# A user's install inherits none of this make's settings.
check-install: ## check each way of installing
	@env -u MAKEFLAGS -u SANITIZE -u LUA_INCDIR tools/check-install.sh
