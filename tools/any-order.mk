# The long run of a spec that `make test` runs briefly.

SEEDS = 1-500

.PHONY: any-order

## Hardening

any-order: ## make random calls, good and junk, under the sanitizers; SEEDS=FIRST-LAST
	@ANY_ORDER_SEEDS='$(SEEDS)' $(MAKE) test SANITIZE=1 SPEC=spec/hardening/any_order_spec.lua
