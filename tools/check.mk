# Linters, formatters, and the checks that busted cannot make.

C_FILES := $(sort $(wildcard src/*/*.[ch] src/*/*.inc spec/host/*.[ch]))
LUA_FOLDERS := $(wildcard lua spec examples bench tools)
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c,$(C_FILES)))

.PHONY: lint lint-lua lint-c lint-shell format $(TIDY_TARGETS)

lint: lint-lua lint-c lint-shell $(if $(wildcard bench/bench.mk),bench-lint) ## run every linter; warnings are errors

lint-lua:
	luacheck --quiet $(LUA_FOLDERS) rockspec/*.rockspec .busted .luacheckrc
	stylua --check $(LUA_FOLDERS)
	lua-language-server --check=. --checklevel=Warning --logpath=$(BUILD)/luals/log --metapath=$(BUILD)/luals/meta

lint-c: $(TIDY_TARGETS)
	@echo "clang-format --dry-run"
	@clang-format --dry-run --Werror $(C_FILES)

$(TIDY_TARGETS): tidy/%:
	@echo "clang-tidy $*"
	@clang-tidy --quiet $* -- $(CORE_CFLAGS) $(WARNINGS) $(LUA_CFLAGS:-I%=-isystem %) -fno-caret-diagnostics

lint-shell:
	shellcheck .ci/run tools/*.sh

format: ## format the C and the Lua
	@clang-format -i $(C_FILES) $(wildcard bench/*.cpp bench/*.hpp bench/*.[ch])
	@stylua $(LUA_FOLDERS)
