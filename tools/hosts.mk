# Checks on other hosts. `make check-hosts` is slow and installs much, so CI runs only check-refusals.
# Tools and other projects' programs are kept in CACHE, and what is built from this project in BUILD.

HOSTS = $(BUILD)/hosts
HOST_CHECKS = $(addprefix check-host-,love windows macos cmake defold luanti web x86 armv7 msvc mingw-rock)
# Finds the specs' own modules, and nothing that is installed.
BARE_ENV = env -u LUA_PATH_5_4 -u LUA_CPATH_5_4 -u LUA_INIT LUA_PATH='./?.lua'
WINE_PACKAGES = $(MINGW_PACKAGES) wine wine64

.PHONY: check-hosts $(HOST_CHECKS) check-stack check-refusals web-tools x86-tools armv7-tools

## Other hosts

check-hosts: release $(HOST_CHECKS) check-stack check-refusals ## try the release's archives, and every other host; slow
	@echo "All hosts passed."

# In bytes. STACK_LIMIT is the one that docs/guarantees.md states. CALL_CHAIN_LIMIT is lower, to leave room for Lua's
# own frames and for calls through pointers, which GCC's graph leaves out.
STACK_LIMIT = 49152
CALL_CHAIN_LIMIT = 32768
STACK = $(BUILD)/stack

# ccache would not restore the call graph.
check-stack: $(DIST_FILES) ## check how much C stack a call can take, by GCC's call graph and by running (Lua 5.4)
	@CCACHE_DISABLE=1 $(MAKE) dist-so OUT=$(STACK) LUA=5.4 SIMD=auto CHECKED=0 FAST_PATHS=1 CC=gcc CFLAGS=-fcallgraph-info=su
	@lua5.4 tools/check-stack.lua $(STACK)-dist/perception.ci $(CALL_CHAIN_LIMIT)
	@gcc $(DIST_CFLAGS) $(LUA_CFLAGS) -pthread -o $(STACK)-dist/stack_host spec/host/stack_host.c -llua5.4
	@$(BARE_ENV) LUA_CPATH='$(STACK)-dist/?.so' $(STACK)-dist/stack_host $(STACK_LIMIT) spec/host/deep_calls.lua

check-refusals: $(LUA_SOURCE)/lua.c ## check that a build that would change results fails to compile
	@.ci/check-refusals.sh $(LUA_SOURCE)

# The archives, unpacked and used as their README.txt says.

check-host-love: $(call archive,love-linux) ## the archive for LÖVE on Linux: from any folder, packed and fused
	@tools/need-packages.sh unzip luajit $(LOVE_PACKAGES) $(XVFB_PACKAGES)
	@.ci/check-archive.sh love $<

check-host-windows: $(call archive,love-windows) $(CACHE)/windows-luajit/src/luajit.exe ## the DLL for LÖVE, on LuaJIT under Wine
	@tools/need-packages.sh unzip $(WINE_PACKAGES)
	@.ci/check-archive.sh windows $^ $(CACHE)/wine

check-host-macos: $(call archive,love-macos) ## what the library for macOS imports and exports; it is not run
	@tools/need-packages.sh unzip llvm-14
	@.ci/check-archive.sh macos $<

check-host-cmake: $(call archive,cmake) ## the archive for CMake
	@tools/need-packages.sh unzip cmake liblua5.4-dev libluajit-5.1-dev
	@.ci/check-archive.sh cmake $<

check-host-defold: $(call archive,defold) ## the extension for Defold, on a mock of its SDK
	@tools/need-packages.sh unzip clang libluajit-5.1-dev
	@.ci/check-archive.sh defold $<

check-host-luanti: $(call archive,love-linux) ## a mod in a Luanti server, on loopback
	@tools/need-packages.sh unzip minetest-server
	@.ci/check-archive.sh luanti $<

$(CACHE)/windows-luajit/src/luajit.exe: | release-tools
	@tools/fetch-source.sh luajit $(CACHE)/windows-luajit
	@echo "compile $@"
	@env -u MAKEFLAGS -u CFLAGS make -s -C $(@D) HOST_CC=gcc CROSS=$(MINGW_CC:gcc=) TARGET_SYS=Windows

# Hosts that get one program, which holds Lua and the single file. Lua is compiled as one file too.

EMSCRIPTEN = $(CACHE)/emscripten
HOST_CC_web = PATH="$(EMSCRIPTEN)/bin:$$PATH" emcc
# The stack keeps its default size, and every function checks it. Linking at -O2 needs a newer Binaryen than conda-forge's.
HOST_LDFLAGS_web = -O1 -Wno-version-check -sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sSTACK_OVERFLOW_CHECK=2
HOST_RUNNER_web = $(EMSCRIPTEN)/bin/node
HOST_LUA_web = lua5.1
HOST_CC_x86 = i686-linux-gnu-gcc -msse2 -mfpmath=sse -static
HOST_RUNNER_x86 = qemu-i386
HOST_LUA_x86 = lua5.4
HOST_CC_armv7 = arm-linux-gnueabihf-gcc -mfpu=neon-vfpv4 -static
HOST_RUNNER_armv7 = qemu-arm
HOST_LUA_armv7 = lua5.4

web-tools:
	@tools/need-conda.sh $(EMSCRIPTEN) emcc emscripten=4.0.9

x86-tools:
	@tools/need-packages.sh gcc-i686-linux-gnu libc6-dev-i386-cross qemu-user

armv7-tools:
	@tools/need-packages.sh gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user

$(CACHE)/sources/lua5.1/src/lua.c:
	@tools/fetch-source.sh lua5.1 $(CACHE)/sources/lua5.1

.PRECIOUS: $(CACHE)/lua-for-%.o $(HOSTS)/%/host
$(CACHE)/lua-for-%.o: | %-tools $(LUA_SOURCE)/lua.c $(CACHE)/sources/lua5.1/src/lua.c
	@echo "compile $@"
	@ls $(CACHE)/sources/$(HOST_LUA_$*)/src/l*.c | grep -vE '/luac?\.c$$' | sed 's/.*/#include "&"/' | \
	  $(HOST_CC_$*) -O2 -w -DLUA_CORE -DLUA_LIB -Dluaall_c -include stdio.h -x c -c -o $@ -

HOST_CFLAGS = -std=gnu11 -O2 $(WARNINGS) -I$(DIST) -isystem $(CACHE)/sources/$(HOST_LUA_$*)/src

$(HOSTS)/%/host: $(DIST_FILES) spec/host/linked_host.c $(CACHE)/lua-for-%.o | %-tools
	@mkdir -p $(@D)
	@echo "compile $@"
	@$(HOST_CC_$*) $(HOST_CFLAGS) -c -o $(@D)/perception.o $(DIST)/perception.c
	@$(HOST_CC_$*) $(HOST_CFLAGS) $(HOST_LDFLAGS_$*) -o $@ $(@D)/perception.o $(filter-out $(DIST_FILES),$^) -lm

check-host-web: ## WebAssembly under node, with the default stack
check-host-x86: ## 32-bit x86, under QEMU
check-host-armv7: ## 32-bit ARM, under QEMU
check-host-web check-host-x86 check-host-armv7: check-host-%: $(HOSTS)/%/host
	@printf '$*: '
	@$(BARE_ENV) $(HOST_RUNNER_$*) $< spec/host/deep_calls.lua

# Other compilers for Windows.

check-host-msvc: $(DIST_FILES) $(LUA_SOURCE)/lua.c ## the single file in clang-cl, with no warnings; it is not run
	@tools/need-packages.sh clang clang-tools-14 $(MINGW_PACKAGES)
	@clang-cl-14 /std:c11 /W4 /WX /Zs -imsvc $(LUA_SOURCE) -imsvc /usr/x86_64-w64-mingw32/include \
	  -imsvc spec/host/msvc /FIprelude.h -- $(DIST)/perception.c
	@echo "msvc: clang-cl has no warnings"

check-host-mingw-rock: $(WINDOWS_LUA)/lua.exe ## the rock, built by MinGW and run under Wine
	@tools/need-packages.sh luarocks zip unzip $(WINE_PACKAGES)
	@tools/pack-rock.sh $(HOSTS)
	@env -u MAKEFLAGS .ci/check-archive.sh rock $(HOSTS)/perception-$(VERSION)-*.src.rock $< $(CACHE)/wine $(LUA_SOURCE)
