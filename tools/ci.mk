# What .ci/run runs. The jobs go in parallel, so two that share a build folder are ordered.

CI_JOBS = ci-test ci-sanitize ci-lint ci-jit ci-5.1 ci-5.3 ci-scalar ci-base ci-simd check-install

.PHONY: ci $(CI_JOBS)

ci: $(CI_JOBS)

ci-test:
	$(MAKE) test
	$(MAKE) demo
	$(MAKE) check-replay
	$(MAKE) rts
	$(MAKE) check-allocations

ci-sanitize:
	$(MAKE) test SANITIZE=1

ci-lint:
	$(MAKE) lint

ci-jit ci-5.1 ci-5.3: ci-%:
	$(MAKE) test LUA=$*

ci-scalar ci-base: ci-%:
	$(MAKE) test SIMD=$*

ci-simd: ci-test ci-scalar ci-base
	$(MAKE) check-simd
