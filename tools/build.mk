# Compiles the C module. Each combination of LUA, SIMD, FAST_PATHS, and CHECKED or SANITIZE has its own folder in BUILD.

ifeq ($(filter $(LUA),5.1 5.2 5.3 5.4 5.5 jit),)
$(error LUA must be 5.1, 5.2, 5.3, 5.4, 5.5 or jit, not '$(LUA)')
endif
ifeq ($(filter $(SIMD),auto base scalar),)
$(error SIMD must be auto, base or scalar, not '$(SIMD)')
endif
ifeq ($(filter $(CHECKED),0 1),)
$(error CHECKED must be 0 or 1, not '$(CHECKED)')
endif
ifeq ($(filter $(FAST_PATHS),0 1),)
$(error FAST_PATHS must be 0 or 1, not '$(FAST_PATHS)')
endif

# What a test passes to the make that builds for it: assertions are on, unless the command line says otherwise.
TEST_BUILD = $(if $(filter file,$(origin CHECKED)),CHECKED=1)

SPEED_SUFFIX = $(if $(filter-out auto,$(SIMD)),-$(SIMD))$(if $(filter 0,$(FAST_PATHS)),-no-fast-paths)
CHECK_SUFFIX = $(if $(SANITIZE),-sanitize,$(if $(filter 1,$(CHECKED)),-checked))
OUT = $(BUILD)/$(LUA)$(SPEED_SUFFIX)$(CHECK_SUFFIX)
LIB_EXTENSION = so
MODULE = $(OUT)/perception/core.$(LIB_EXTENSION)

LUA_PROGRAM = lua$(LUA)
ifeq ($(LUA),jit)
LUA_ABI = 5.1
LUA_PACKAGES = luajit libluajit-5.1-dev
DEBIAN_INCDIR = /usr/include/luajit-2.1
else
LUA_ABI = $(LUA)
# Debian 12 has no Lua 5.5.
LUA_PACKAGES = $(if $(filter-out 5.5,$(LUA)),lua$(LUA) liblua$(LUA)-$(if $(filter 5.1,$(LUA)),0-)dev)
DEBIAN_INCDIR = /usr/include/lua$(LUA)
endif
SPEC_PACKAGES = lua-busted lua-dkjson lua-expat lua-zlib
LOVE_PACKAGES = love

ifdef LUA_INCDIR
LUA_CFLAGS := -I$(LUA_INCDIR)
else
LUA_CFLAGS := $(shell pkg-config --cflags lua$(LUA) 2>/dev/null || echo -I$(DEBIAN_INCDIR))
endif

# Makes `require` find this checkout. The versioned variables would win over the plain ones.
LUA_ENV = env -u LUA_PATH_$(subst .,_,$(LUA_ABI)) -u LUA_CPATH_$(subst .,_,$(LUA_ABI)) \
  LUA_PATH="$(CURDIR)/lua/?.lua;$(CURDIR)/lua/?/init.lua;$${LUA_PATH:-;}" \
  LUA_CPATH="$(abspath $(OUT))/?.so;$${LUA_CPATH:-;}"

INSTALL_LIBDIR = $(PREFIX)/lib/lua/$(LUA_ABI)
INSTALL_LUADIR = $(PREFIX)/share/lua/$(LUA_ABI)

# CORE_SOURCES need no Lua, so other programs can link them.
BIND_SOURCES := $(sort $(wildcard src/bind/*.c))
CORE_SOURCES := $(filter-out $(BIND_SOURCES),$(sort $(wildcard src/*/*.c src/*/*/*.c)))
CORE_OBJECTS = $(CORE_SOURCES:src/%.c=$(OUT)/obj/%.o)
OBJECTS = $(CORE_OBJECTS) $(BIND_SOURCES:src/%.c=$(OUT)/obj/%.o) $(OUT)/obj/bind/page_lines.o
PAGE_FILES := $(sort $(wildcard src/page/*))

SIMD_FLAGS_base = -DPERCEPTION_NO_AVX2
SIMD_FLAGS_scalar = -DPERCEPTION_SCALAR
DEFINES = $(SIMD_FLAGS_$(SIMD)) $(if $(filter 1,$(CHECKED)),-DPERCEPTION_CHECKED) \
  $(if $(filter 0,$(FAST_PATHS)),-DPERCEPTION_NO_FAST_PATHS)
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes \
  -Wmissing-prototypes -Wvla $(if $(WERROR),-Werror)

# A fused multiply-add would change results from one CPU to another, hence -ffp-contract=off.
CORE_CFLAGS = -std=c11 -O2 -ffp-contract=off -fno-math-errno -fvisibility=hidden -fPIC -fno-plt -Isrc $(DEFINES)
LIBFLAG = $(if $(filter Darwin,$(shell uname -s)),-bundle -undefined dynamic_lookup,-shared)

ifdef SANITIZE
SANITIZER_FLAGS = -g1 -O1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
  -fno-sanitize-recover=all
# The leak report is written after Lua has closed, and needs the module still mapped to name its functions.
SANITIZER_LDFLAGS = -Wl,-z,nodelete
SANITIZER_RUNTIME = $(shell $(CC) -print-file-name=libasan.so)
endif

# An early sign of what `make check-stack` would refuse. Other flags give other frames.
FRAME_WARNING = $(if $(SANITIZE)$(CFLAGS),,-Wframe-larger-than=16384)

COMPILE = $(CC) $(CORE_CFLAGS) $(WARNINGS) $(FRAME_WARNING) $(LUA_CFLAGS) $(SANITIZER_FLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(SANITIZER_FLAGS) $(SANITIZER_LDFLAGS) $(CFLAGS) $(LDFLAGS)

# Only Windows needs LUA_LIBRARY, the path of Lua's DLL or its import library.
$(MODULE): $(OBJECTS) $(OUT)/commands
	@mkdir -p $(@D)
	@echo "link $@"
	@$(LINK) $(LIBFLAG) -o $@ $(OBJECTS) $(LUA_LIBRARY) -lm

$(OUT)/obj/%.o: src/%.c $(OUT)/commands
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

# The replay page, as C. Each build has its own, so that several can run at once.
%/page_lines.c: $(PAGE_FILES) tools/embed-page.sh
	@mkdir -p $(@D)
	@echo "write $@"
	@tools/embed-page.sh src/page > $@

$(OUT)/obj/bind/page_lines.o: $(OUT)/page_lines.c $(OUT)/commands
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(COMPILE) -c -o $@ $<

# Rewritten only when the commands or the list of sources change, which then rebuilds everything.
$(OUT)/commands: export COMMANDS = $(COMPILE) ; $(LINK) $(CORE_SOURCES) $(BIND_SOURCES)
$(OUT)/commands: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' "$$COMMANDS" | cmp -s - $@ || printf '%s\n' "$$COMMANDS" > $@

.PHONY: FORCE
.DELETE_ON_ERROR:
-include $(OBJECTS:.o=.d)
