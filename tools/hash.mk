# Checks that every build gives the simulation's pinned hash. Most are made from the single file, which is quicker.

SIMULATE = spec/host/simulate.lua
HASH_BUILDS = $(BUILD)/hash
ARM64_ROOT = $(CACHE)/arm64-lua5.4
IS_X86 := $(filter x86_64,$(shell uname -m))

# What `make dist-so` is told for each. GNU's dialect and -march=native let the compiler fuse multiplies and adds.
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

HASH_CHECKS = $(addprefix check-hash-,gcc-native clang-native scalar base $(if $(IS_X86),neon))

.PHONY: simulate check-hash check-hash-ordinary check-hash-no-fast-paths $(HASH_CHECKS)

simulate: $(MODULE) ## run the two simulations whose hashes are pinned; ARGS=--sections, --transcript or --side-queries
	@$(LUA_ENV) $(LUA_PROGRAM) $(SIMULATE) $(ARGS)

check-hash: ## check those hashes on every compiler, instruction set and host (Lua 5.4)
check-hash: check-hash-ordinary check-hash-no-fast-paths $(HASH_CHECKS)
check-hash: check-dist check-install $(if $(IS_X86),check-windows)

check-hash-ordinary: $(MODULE)
	@printf 'ordinary: '
	@$(LUA_ENV) $(LUA_PROGRAM) $(SIMULATE)
	@printf 'with side queries: '
	@$(LUA_ENV) $(LUA_PROGRAM) $(SIMULATE) --side-queries

check-hash-no-fast-paths:
	@$(MAKE) all FAST_PATHS=0 $(TEST_BUILD)
	@printf 'no fast paths: '
	@$(MAKE) simulate FAST_PATHS=0 $(TEST_BUILD)

$(HASH_CHECKS): check-hash-%: $(DIST_FILES)
	@$(MAKE) dist-so OUT=$(HASH_BUILDS)/$* LUA=5.4 SIMD=auto $(HASH_SETTINGS_$*)
	@printf '$*: ' >&2
	@env -u LUA_PATH_5_4 -u LUA_CPATH_5_4 LUA_PATH= LUA_CPATH='$(HASH_BUILDS)/$*-dist/?.so' \
	  $(or $(HASH_HOST_$*),lua5.4) $(SIMULATE) $(ARGS)

check-hash-neon: $(ARM64_ROOT)/usr/bin/lua5.4

$(ARM64_ROOT)/usr/bin/lua5.4:
	@tools/fetch-arm64-lua.sh $(ARM64_ROOT)
