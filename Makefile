# `make help` lists the targets and settings.

LUA = 5.4
SIMD = auto
CHECKED = $(if $(SANITIZE),1,0)
FAST_PATHS = 1
BUILD = build
PREFIX = /usr/local
SPEC =

.DEFAULT_GOAL := all
MAKEFLAGS += --no-print-directory

include tools/build.mk
include tools/dist.mk
include tools/release.mk
include tools/check.mk
include tools/hosts.mk
-include bench/bench.mk

.PHONY: all demo rts play test run-specs install install-module rock clean help

## Build, try and install

all: $(MODULE) ## build the C module

demo: ## play a stealth level, and write its picture and its replay
	@tools/need-packages.sh $(LUA_PACKAGES)
	@$(MAKE) all
	@$(LUA_ENV) $(LUA_PROGRAM) tools/command.lua run examples/stealth/scene.lua \
	  --svg $(BUILD)/stealth.svg --at 9 --html $(BUILD)/stealth.html

rts: ## play a small strategy game, and draw its fog, radar and building sites
	@tools/need-packages.sh $(LUA_PACKAGES)
	@$(MAKE) all
	@$(LUA_ENV) $(LUA_PROGRAM) examples/rts/main.lua $(BUILD)/rts.svg

# LÖVE runs LuaJIT, whatever LUA is.
ifeq ($(LUA),jit)
play: ## play a small stealth game in LÖVE
	@tools/need-packages.sh $(LUA_PACKAGES) $(LOVE_PACKAGES)
	@$(MAKE) all
	@$(LUA_ENV) love examples/love
else
play:
	@$(MAKE) $@ LUA=jit
endif

test: ## run the specs, on a build with assertions
	@tools/need-packages.sh $(LUA_PACKAGES) $(SPEC_PACKAGES)
	@$(MAKE) run-specs $(TEST_BUILD)

run-specs: $(MODULE)
	@$(LUA_ENV) SANITIZER_RUNTIME='$(SANITIZER_RUNTIME)' tools/busted.sh $(LUA_PROGRAM) $(SPEC)

install: install-module ## copy the module and the command under PREFIX
	@tools/install-command.sh '$(DESTDIR)$(PREFIX)/bin' $(LUA_PROGRAM) '$(INSTALL_LIBDIR)' '$(INSTALL_LUADIR)'

install-module: $(MODULE)
	@tools/install.sh $(MODULE) '$(DESTDIR)$(INSTALL_LIBDIR)' '$(DESTDIR)$(INSTALL_LUADIR)'

rock: ## pack a source rock into BUILD
	@tools/pack-rock.sh $(BUILD)

clean: ## delete BUILD
	rm -rf $(BUILD)

help: ## print this list
	@awk -F ':.*## ' '/^## / { print "\n" substr($$0, 4) } /^[a-z-]+:.*## / { printf "  make %-20s %s\n", $$1, $$2 }' \
	  $(filter-out %.d,$(MAKEFILE_LIST))
	@printf '%s\n' '' Settings \
	  '  LUA=5.1 to 5.5, or jit  the Lua to build for; LUA_INCDIR=dir if its headers are not found' \
	  '  SIMD=auto|base|scalar   AVX2 where the CPU has it; SSE2 or NEON only; none' \
	  '  CHECKED=0|1             assertions and the validator; on for tests, fuzzing and SANITIZE=1' \
	  '  FAST_PATHS=1|0          0 takes no shortcuts, and must give the same results' \
	  '  SANITIZE=1              build and test under AddressSanitizer and UBSan' \
	  '  WERROR=1                make compiler warnings errors' \
	  '  SPEC=path               the spec files or folders to run' \
	  '  BUILD=build  PREFIX=/usr/local  DESTDIR  CC  CFLAGS  LDFLAGS'
