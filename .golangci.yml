version: "2"
run:
  build-tags: [sdks, interop]
  allow-parallel-runners: true
linters:
  enable:
    - errorlint
    - misspell
    - unconvert
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
