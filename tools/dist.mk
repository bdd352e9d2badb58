# The single file, the libraries built from it, and their checks.

DIST = $(BUILD)/dist
DIST_FILES = $(DIST)/perception.c $(DIST)/perception.h
DIST_INPUTS := $(CORE_SOURCES) $(BIND_SOURCES) $(DIST)/parts/page_lines.c $(shell find lua -name '*.lua' | LC_ALL=C sort)
DIST_MODULE = $(OUT)-dist/perception.so

# The single file sets for itself the options that its answers depend on, so these are a user's ordinary flags.
DIST_CFLAGS = -std=c11 -O2 $(WARNINGS) $(DEFINES) $(CPPFLAGS) $(CFLAGS)

# Requiring the module first fills package.preload, which `require` tries before the checkout's lua/.
DIST_ENV = env -u LUA_PATH_$(subst .,_,$(LUA_ABI)) -u LUA_CPATH_$(subst .,_,$(LUA_ABI)) \
  LUA_INIT="require 'perception'" LUA_CPATH="$(abspath $(dir $(DIST_MODULE)))/?.so;$${LUA_CPATH:-;}"

CACHE = $(or $(XDG_CACHE_HOME),$(or $(HOME),$(CURDIR))/.cache)/perception
LUA_SOURCE = $(CACHE)/sources/lua5.4/src

MINGW_CC = x86_64-w64-mingw32-gcc
WINDOWS = $(BUILD)/windows
WINDOWS_LUA = $(CACHE)/windows-lua5.4
# For a game, these two name the headers and the DLL of the Lua that it ships.
WINDOWS_LUA_INCDIR = $(LUA_SOURCE)
WINDOWS_LUA_DLL = $(WINDOWS_LUA)/lua54.dll

.PHONY: dist dist-so dist-dll test-dist check-dist check-embed check-windows

## One file to drop in

dist: $(DIST_FILES) ## write perception.c and perception.h into BUILD/dist

dist-so: $(DIST_MODULE) ## build one perception.so from them

dist-dll: $(WINDOWS)/perception.dll ## build one perception.dll from them, with MinGW

$(DIST)/perception.c: $(DIST_INPUTS) $(wildcard src/*/*.h src/*/*.inc src/*/*/*.h src/*/*/*.inc tools/dist/*) LICENSE $(DIST)/inputs
	@echo "write $@"
	@$(LUA_PROGRAM) tools/dist/amalgamate.lua $(DIST_INPUTS) > $@

$(DIST)/perception.h: tools/dist/perception.h
	@mkdir -p $(@D)
	@cp $< $@

# Each is rewritten only when its text changes, which then rebuilds what depends on it.
$(DIST)/inputs: export SETTINGS = $(DIST_INPUTS)
$(OUT)-dist/commands: export SETTINGS = $(CC) $(DIST_CFLAGS) $(LUA_CFLAGS) $(LDFLAGS)
$(WINDOWS)/commands: export SETTINGS = $(MINGW_CC) $(DIST_CFLAGS) $(WINDOWS_LUA_INCDIR) $(WINDOWS_LUA_DLL)
$(DIST)/inputs $(OUT)-dist/commands $(WINDOWS)/commands: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' "$$SETTINGS" | cmp -s - $@ || printf '%s\n' "$$SETTINGS" > $@

$(OUT)-dist/perception.o: $(DIST_FILES) $(OUT)-dist/commands
	@echo "compile $@"
	@$(CC) $(DIST_CFLAGS) $(LUA_CFLAGS) -fPIC -c -o $@ $<

$(DIST_MODULE): $(OUT)-dist/perception.o
	@echo "link $@"
	@$(CC) $(LIBFLAG) $(LDFLAGS) -o $@ $< -lm

$(WINDOWS)/perception.dll: $(DIST_FILES) $(WINDOWS_LUA_DLL) $(WINDOWS)/commands
	@echo "compile $@"
	@$(MINGW_CC) $(DIST_CFLAGS) -I$(WINDOWS_LUA_INCDIR) -shared -static-libgcc -s -o $@ $< $(WINDOWS_LUA_DLL)

$(LUA_SOURCE)/lua.c:
	@tools/fetch-source.sh lua5.4 $(LUA_SOURCE:/src=)

$(WINDOWS_LUA)/lua54.dll: | $(LUA_SOURCE)/lua.c
	@mkdir -p $(@D)
	@echo "compile $@"
	@$(MINGW_CC) -O1 -DLUA_BUILD_AS_DLL -shared -o $@ $$(ls $(LUA_SOURCE)/*.c | grep -vE '/luac?\.c$$')

$(WINDOWS_LUA)/lua.exe: $(WINDOWS_LUA)/lua54.dll
	@$(MINGW_CC) -DLUA_BUILD_AS_DLL -o $@ $(LUA_SOURCE)/lua.c $<

test-dist: $(DIST_MODULE) ## run the specs on perception.so
	@$(DIST_ENV) tools/busted.sh $(LUA_PROGRAM) $(SPEC)
	@$(LUA_PROGRAM) spec/host/single_file.lua '$(dir $(DIST_MODULE))?.so'
	@$(LUA_PROGRAM) spec/host/sandbox.lua $(DIST_MODULE)

check-embed: $(OUT)-dist/host ## build and run the C host of examples/embed (Lua 5.4)
	$< examples/embed/game.lua examples/embed/rules.lua > $<.out
	@printf '%s\n' 'suspicious at 11 m' 'alerted at 9 m' | diff - $<.out
	@cat $<.out

$(OUT)-dist/host: examples/embed/host.c $(OUT)-dist/perception.o
	@$(CC) $(DIST_CFLAGS) $(LUA_CFLAGS) -I$(DIST) -o $@ $^ $(LDFLAGS) -llua5.4 -lm

check-dist: $(DIST_MODULE) $(LUA_SOURCE)/lua.c ## check the single file as C and C++ (Lua 5.4)
	@WARNINGS='$(WARNINGS)' .ci/check-dist.sh $(BUILD) $(OUT)-dist $(LUA_SOURCE)

check-windows: $(WINDOWS)/perception.dll $(WINDOWS_LUA)/lua.exe ## run the DLL under Wine
	@.ci/check-windows.sh $(BUILD) $(WINDOWS_LUA)/lua.exe $(CACHE)/wine
