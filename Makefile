.PHONY: run test test-limits test-threads fuzz bench compat golden
.PHONY: web test-web web-server lint-web
.PHONY: desktop test-desktop desktop-programs release install dist docs examples interop outside lint layers lint-python format packages

PREFIX ?= /usr/local
SWIFT_FLAGS ?=
CORPUS ?=
# The latest release, whose guides and examples must keep working.
BASE ?= f4c5efb
FUZZ_SECONDS ?= 300
BENCH_FLAGS ?= --scale
FILES = git ls-files --cached --others --exclude-standard
FERRY = .build/release/ferry
# Linked statically, the tool starts faster and needs no Swift toolchain. It also starts faster if its generic types are
# made by compiled code, and not from their names, for which the runtime would search all conformances.
RELEASE_FLAGS = -c release $(SWIFT_FLAGS) --static-swift-stdlib \
  -Xswiftc -Xfrontend -Xswiftc -disable-concrete-type-metadata-mangled-name-accessors $(OWN_LIBRARIES)
# The tool looks first for the libraries that the tarball brings. The older kind of search path also holds for what those need.
OWN_LIBRARIES = -Xlinker --disable-new-dtags -Xlinker -rpath -Xlinker '$$ORIGIN/../lib/ferry'
DIST = ferry-$(shell uname -s | tr A-Z a-z)-$(shell uname -m)
# The packages that use Ferry share two build folders, so that it is compiled once with GTK and once without.
EXAMPLES = .build/examples
GTK_EXAMPLES = .build/gtk-examples
EXAMPLE_FLAGS = $(SWIFT_FLAGS) -debug-info-format none
EXAMPLE = $(EXAMPLE_FLAGS) --scratch-path $(EXAMPLES) --package-path Examples
DESKTOP = $(GTK_EXAMPLES)/debug
WEB_SERVER = .build/release/ferry-web
WEB_FLAGS ?=
VENV = .build/venv
LIBICAL = .build/bench/libical_reads
# The latest release, beside which the benchmark counts instructions.
EARLIER = .build/bench/$(BASE)
export PYTHONDONTWRITEBYTECODE = 1

run: packages
	swift run $(SWIFT_FLAGS) ferry convert Samples/caches.geocache --to vcf

test: packages
	@Scripts/install-packages acl attr
	swift test $(SWIFT_FLAGS)
	Tests/process.sh .build/debug/ferry

test-limits: release
	@Scripts/install-packages time python3
	swift build $(RELEASE_FLAGS) --product stream-filter
	Tests/limits.sh $(FERRY) .build/release/stream-filter

test-threads: packages
	swift test --sanitize=thread --scratch-path .build/threads --filter ConcurrencyTests

fuzz: packages
	Tests/Fuzz/run $(FUZZ_SECONDS)

bench: release $(EARLIER)/$(FERRY) $(VENV) $(LIBICAL)
	@Scripts/install-packages gpsbabel gdal-bin libebook-contacts1.2-dev gcc python3 valgrind
	$(VENV)/bin/pip install -q python-calamine==0.12.0 rustpy-xlsxwriter==0.8.0 fit2gpx-lightning==0.1.2
	mkdir -p .build/bench
	gcc -O2 Benchmarks/usage.c -o .build/bench/usage
	gcc -O2 Benchmarks/sax_floor.c $$(pkg-config --cflags --libs libxml-2.0) -o .build/bench/sax_floor
	gcc -O2 Benchmarks/evcard_roundtrip.c $$(pkg-config --cflags --libs libebook-contacts-1.2) -o .build/bench/evcard_roundtrip
	swift build -c release --package-path Benchmarks
	python3 Benchmarks/bench.py $(FERRY) .build/bench $(BENCH_FLAGS)
	python3 Benchmarks/growth.py $(FERRY)
	python3 Benchmarks/against.py $(FERRY) $(EARLIER)/$(FERRY)
	python3 Benchmarks/fidelity.py $(FERRY)
	Benchmarks/.build/release/planning

$(EARLIER)/$(FERRY):
	mkdir -p $(EARLIER)
	git archive $(BASE) | tar -x -C $(EARLIER)
	$(MAKE) -C $(EARLIER) release

compat: packages
	@Scripts/install-packages libgtk-4-dev python3
	Tests/Outside/compat.sh $(BASE) $(EXAMPLES) $(GTK_EXAMPLES) $(EXAMPLE_FLAGS)

golden: packages
	FERRY_RECORD_GOLDEN=1 swift test $(SWIFT_FLAGS) --filter GoldenTests

release: packages
	swift build $(RELEASE_FLAGS) --product ferry

install: release
	mkdir -p "$(DESTDIR)$(PREFIX)" && cd "$(DESTDIR)$(PREFIX)" && \
	  mkdir -p bin share/man/man1 share/bash-completion/completions share/zsh/site-functions share/ferry/manifests
	install -s $(FERRY) "$(DESTDIR)$(PREFIX)/bin/ferry"
	install -m 644 Manifests/*.json "$(DESTDIR)$(PREFIX)/share/ferry/manifests"
	$(FERRY) --generate man >"$(DESTDIR)$(PREFIX)/share/man/man1/ferry.1"
	$(FERRY) --generate bash >"$(DESTDIR)$(PREFIX)/share/bash-completion/completions/ferry"
	$(FERRY) --generate zsh >"$(DESTDIR)$(PREFIX)/share/zsh/site-functions/_ferry"

dist:
	rm -rf .build/$(DIST)
	$(MAKE) install PREFIX=.build/$(DIST) DESTDIR=
	Scripts/bundle-libraries .build/$(DIST)
	tar -C .build -czf .build/$(DIST).tar.gz $(DIST)
	@echo "The tarball is .build/$(DIST).tar.gz"

docs: packages
	swift build $(SWIFT_FLAGS)
	Scripts/build-docs .build/debug/Modules

examples: packages
	swift test $(EXAMPLE)/XCardPlugin
	swift build $(EXAMPLE)/Converters
	Tests/Outside/converters.sh $(EXAMPLES)/debug
	Tests/Outside/mistakes.sh $(EXAMPLES)/debug/Modules

# Other programs read what Ferry writes. CORPUS is a further folder of vCards to try.
interop: release $(VENV) $(LIBICAL)
	@Scripts/install-packages gpsbabel gdal-bin shared-mime-info libglib2.0-bin
	python3 Tests/Interop/gio_agrees.py $(FERRY)
	$(VENV)/bin/python Tests/Interop/vobject_reads_vcard3.py $(FERRY) Tests/Fixtures $(CORPUS)
	$(VENV)/bin/python Tests/Interop/peers_read_geocaches.py $(FERRY)
	Tests/Interop/peers_read_places.sh $(FERRY) $(VENV)/bin/python
	$(VENV)/bin/python Tests/Interop/openpyxl_agrees.py $(FERRY)
	Tests/Interop/manifest_is_true.sh $(FERRY)
	python3 Tests/Interop/libical_agrees.py $(FERRY) $(LIBICAL)

$(LIBICAL): Tests/Interop/libical_reads.c
	@Scripts/install-packages libical-dev gcc tzdata
	mkdir -p $(@D)
	gcc -O2 $< -lical -o $@

# Ferry as others get it: from the tarball, and as a dependency by its git URL.
outside: dist
	@Scripts/install-packages zsh python3
	Tests/Outside/tarball.sh .build/$(DIST).tar.gz
	python3 Tests/Outside/follow_docs.py

desktop: desktop-programs
	$(DESKTOP)/cache-editor >/dev/null & $(DESKTOP)/cache-board >/dev/null; kill $$! 2>/dev/null || true

test-desktop: desktop-programs
	@Scripts/install-packages xvfb xdotool xclip python3-gi gir1.2-gtk-3.0 weston wl-clipboard
	python3 Tests/Desktop/x11.py $(DESKTOP)
	python3 Tests/Desktop/wayland.py $(DESKTOP)

desktop-programs: packages
	@Scripts/install-packages libgtk-4-dev adwaita-icon-theme fonts-dejavu-core
	swift build $(EXAMPLE_FLAGS) --scratch-path $(GTK_EXAMPLES) --package-path Examples/Desktop

web: web-server
	$(WEB_SERVER) $(WEB_FLAGS)

test-web: web-server
	@Scripts/install-packages chromium chromium-driver python3-selenium fonts-dejavu-core
	/usr/bin/python3 Tests/Web/guards.py $(WEB_SERVER)
	/usr/bin/python3 Tests/Web/browser.py $(WEB_SERVER)

# With the tool's flags and build folder, Ferry is optimized once for both.
web-server: packages
	@Scripts/install-packages libmicrohttpd-dev
	swift build $(RELEASE_FLAGS) --scratch-path .build --package-path Examples/Web

lint-web:
	@Scripts/install-packages eslint node-typescript
	cd Examples/Web && NODE_PATH=/usr/share/nodejs eslint --format unix Sources && tsc

lint:
	@swift format lint --strict --parallel $$($(FILES) '*.swift')

layers: packages
	swift build $(SWIFT_FLAGS) --target FerryBasics
	Scripts/check-layers .build/debug/Modules

lint-python: $(VENV)
	$(VENV)/bin/ruff check --no-cache $$($(FILES) '*.py')
	$(VENV)/bin/ruff format --no-cache --check $$($(FILES) '*.py')
	$(VENV)/bin/mypy --strict --ignore-missing-imports --cache-dir .build/mypy $$($(FILES) '*.py')

format:
	@swift format --in-place --parallel $$($(FILES) '*.swift')

packages:
	@Scripts/install-packages libxml2-dev zlib1g-dev pkg-config

$(VENV):
	@Scripts/install-packages python3-venv
	python3 -m venv $@ && $@/bin/pip install -q vobject==0.9.9 fitdecode==0.11.0 openpyxl==3.1.5 ruff==0.14.0 mypy==1.18.2 \
	  icalendar==7.3.3 recurring-ical-events==3.10.3 || { rm -rf $@; exit 1; }
