.PHONY: run test release lint format packages

SWIFT_FLAGS ?=
SWIFT_FILES = $(shell git ls-files --cached --others --exclude-standard '*.swift')

run: packages ## Convert a bundled sample, and show what was lost
	swift run $(SWIFT_FLAGS) ferry convert Samples/walk.gpx --to txt

test: packages ## Run the tests
	swift test $(SWIFT_FLAGS)
	Tests/process.sh .build/debug/ferry

release: packages ## Build .build/release/ferry
	swift build -c release $(SWIFT_FLAGS) --product ferry

lint:
	@swift format lint --strict --parallel $(SWIFT_FILES)

format:
	@swift format --in-place --parallel $(SWIFT_FILES)

packages:
	@Scripts/install-packages libxml2-dev zlib1g-dev pkg-config
