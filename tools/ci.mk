# What .ci/run runs. The jobs go in parallel; what two of them share is built before either starts.

CI_JOBS = ci-sanitize ci-test ci-hash ci-jit ci-5.1 ci-5.3 ci-5.5 ci-lint $(CI_QUICK)

# The random specs exercise the C core, which is the same on every Lua.
QUICK_SPECS = --exclude-pattern=^random_
LUA55_INCDIR = /usr/include/lua5.5

.PHONY: ci ci-shared $(CI_JOBS)

ci: $(CI_JOBS)

ci-shared:
	$(MAKE) all dist $(LUA_SOURCE)/lua.c
	$(MAKE) all CHECKED=1

ci-test ci-hash ci-5.1 ci-5.3 ci-5.5: ci-shared

ci-test:
	$(MAKE) test
	$(MAKE) demo
	$(MAKE) check-replay
	$(MAKE) rts
	$(MAKE) check-allocations check-structure

ci-sanitize:
	$(MAKE) test SANITIZE=1

ci-jit:
	$(MAKE) test LUA=jit CFLAGS=-O1
	$(MAKE) check-love LUA=jit CFLAGS=-O1 CHECKED=1

ci-5.1 ci-5.3: ci-%:
	$(MAKE) test-dist LUA=$* CFLAGS=-O0 SPEC='$(QUICK_SPECS)'

# Debian has no LuaExpat or lua-zlib for 5.5.
ci-5.5:
	$(MAKE) test-dist LUA=5.5 LUA_INCDIR=$(LUA55_INCDIR) CFLAGS=-O0 SPEC='$(QUICK_SPECS) --exclude-pattern=tiled'

# One make for both, since they share an object file.
ci-hash:
	$(MAKE) check-hash check-embed

ci-lint:
	$(MAKE) lint
