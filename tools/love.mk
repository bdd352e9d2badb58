# The LÖVE game and its checks. LÖVE runs LuaJIT, whatever LUA is.

LOVE_PACKAGES = love
XVFB_PACKAGES = xvfb xauth libgl1 libglx-mesa0 libgl1-mesa-dri

.PHONY: play check-love

ifeq ($(LUA),jit)
## LÖVE

play: ## play a small stealth game in LÖVE
	@tools/need-packages.sh $(LUA_PACKAGES) $(LOVE_PACKAGES)
	@$(MAKE) all
	@$(LUA_ENV) love examples/love

check-love: ## check perception.love and the game, pixel by pixel, under Xvfb
	@tools/need-packages.sh $(LUA_PACKAGES) $(LOVE_PACKAGES) $(XVFB_PACKAGES)
	@$(MAKE) all
	@$(LUA_ENV) tools/check-love.sh $(BUILD)/love
else
play check-love:
	@$(MAKE) $@ LUA=jit
endif
