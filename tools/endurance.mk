# Running out of memory, limits, a long run, and threads. QUICK=1 gives the short forms that CI runs.

.PHONY: check-out-of-memory check-limits check-soak check-threads refuse-allocations run-threads

QUICK_OPTION = $(if $(QUICK),--quick)
HOST_LIBRARY = -l$(if $(filter jit,$(LUA)),luajit-5.1,lua$(LUA))

$(OUT)/failing_host $(OUT)/threads_host: $(OUT)/%: spec/host/%.c $(MODULE)
	@echo "compile $<"
	@$(COMPILE) -pthread -o $@ $< $(LDFLAGS) $(HOST_LIBRARY)

check-out-of-memory: ## fail each allocation in turn, under the sanitizers; QUICK=1 samples
	@$(MAKE) refuse-allocations SANITIZE=1

# A small quarantine keeps the process quick to fork.
refuse-allocations: $(OUT)/failing_host
	@$(LUA_ENV) ASAN_OPTIONS=quarantine_size_mb=1:malloc_context_size=0 $< spec/host/out_of_memory.lua $(QUICK_OPTION)

check-limits: $(MODULE) ## check each limit, and that extremes do not hang; QUICK=1 skips the largest
	@$(LUA_ENV) $(LUA_PROGRAM) spec/host/limits.lua $(QUICK_OPTION)

check-soak: $(MODULE) $(OUT)/counting_host ## check that a million updates hold memory flat; QUICK=1 makes 20,000
	@$(LUA_ENV) $(OUT)/counting_host spec/host/soak.lua $(if $(QUICK),20000,1000000)

# The module stays loaded, since ThreadSanitizer cannot see the loader's lock and takes unloading for a race.
check-threads: ## run two Lua states on two threads, under ThreadSanitizer; QUICK=1 plays less
	@$(MAKE) run-threads OUT=$(BUILD)/$(LUA)-threads SANITIZE= CFLAGS='-g1 -O0 -fsanitize=thread' LDFLAGS=-Wl,-z,nodelete

run-threads: $(OUT)/threads_host
	@$(LUA_ENV) TSAN_OPTIONS=halt_on_error=1 $< spec/host/threads.lua $(QUICK_OPTION)

CI_QUICK += ci-out-of-memory ci-endurance

# Each waits for the job that builds what it uses.
ci-out-of-memory: ci-sanitize
	$(MAKE) check-out-of-memory QUICK=1

ci-endurance: ci-test
	$(MAKE) check-limits check-soak check-threads QUICK=1
