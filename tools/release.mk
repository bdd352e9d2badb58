# The archives that a maintainer publishes. What they hold besides the single file is in tools/release.

VERSION := $(word 2,$(subst -, ,$(notdir $(wildcard rockspec/*.rockspec))))
RELEASE = $(BUILD)/release
LOVE_SYSTEMS = windows linux macos
archive = $(RELEASE)/perception-$(VERSION)-$(1).zip

# LÖVE runs LuaJIT everywhere, and LuaJIT's headers are the same on every system.
LOVE_LIBRARIES = $(BUILD)/love-libraries
LOVE_LIBRARY_windows = $(LOVE_LIBRARIES)/perception.dll
LOVE_LIBRARY_linux = $(LOVE_LIBRARIES)/perception.so
LOVE_LIBRARY_macos = $(LOVE_LIBRARIES)/perception.dylib
LUAJIT_INCDIR = /usr/include/luajit-2.1
# No setting of this make reaches a published library.
RELEASE_CFLAGS = -std=c11 -O2 $(WARNINGS) -I$(LUAJIT_INCDIR)
ZIG = $(CACHE)/zig/bin/zig
ZIG_CC = ZIG_GLOBAL_CACHE_DIR=$(CACHE)/zig-cache ZIG_LOCAL_CACHE_DIR=$(CACHE)/zig-cache $(ZIG) cc
MINGW_PACKAGES = gcc-mingw-w64-x86-64-win32

.PHONY: release release-tools

## Publish

release: $(foreach name,$(LOVE_SYSTEMS:%=love-%) cmake defold,$(call archive,$(name))) ## write the archives for LÖVE, CMake and Defold, and the rock, into BUILD/release
	@tools/pack-rock.sh $(RELEASE)

release-tools:
	@tools/need-packages.sh $(LUA_PACKAGES) libluajit-5.1-dev zip llvm-14 $(MINGW_PACKAGES)

$(ZIG):
	@tools/need-conda.sh $(CACHE)/zig zig zig=0.15

$(LOVE_LIBRARIES)/windows.o: $(DIST_FILES) | release-tools
	@mkdir -p $(@D)
	@echo "compile $@"
	@$(MINGW_CC) $(RELEASE_CFLAGS) -c -o $@ $<

# Linking needs no lua51.dll, only a list of what to take from it.
$(LOVE_LIBRARY_windows): $(LOVE_LIBRARIES)/windows.o
	@{ echo 'LIBRARY lua51.dll'; echo EXPORTS; $(MINGW_CC:gcc=nm) --undefined-only $< | grep -oE 'luaL?_\w+'; } > $(@D)/lua51.def
	@$(MINGW_CC:gcc=dlltool) --input-def $(@D)/lua51.def --output-lib $(@D)/lua51.a
	@$(MINGW_CC) -shared -static-libgcc -s -o $@ $< $(@D)/lua51.a

$(LOVE_LIBRARY_linux): $(DIST_FILES) | release-tools
	@mkdir -p $(@D)
	@echo "compile $@"
	@x86_64-linux-gnu-gcc $(RELEASE_CFLAGS) -fPIC -fno-plt -shared -static-libgcc -s -o $@ $< -lm

# Zig's runtime cannot ask the processor whether it has AVX2.
$(LOVE_LIBRARIES)/%-macos.dylib: $(DIST_FILES) | release-tools $(ZIG)
	@mkdir -p $(@D)
	@echo "compile $@"
	@$(ZIG_CC) -target $*-macos.11.0 $(RELEASE_CFLAGS) -DPERCEPTION_NO_AVX2 -shared -s -undefined dynamic_lookup \
	  -install_name @rpath/perception.dylib -o $@ $<

$(LOVE_LIBRARY_macos): $(LOVE_LIBRARIES)/aarch64-macos.dylib $(LOVE_LIBRARIES)/x86_64-macos.dylib
	@llvm-lipo-14 -create $^ -output $@

$(foreach system,$(LOVE_SYSTEMS),$(eval $(call archive,love-$(system)): $(LOVE_LIBRARY_$(system))))

$(call archive,%): $(DIST_FILES) $(wildcard tools/release/*/* examples/embed/*) tools/pack-release.sh | release-tools
	@tools/pack-release.sh $* $(VERSION) $(DIST) $@ $(LOVE_LIBRARY_$(*:love-%=%))
