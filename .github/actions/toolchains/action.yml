name: Toolchains
description: The four languages, and micromamba, through which make fetches its other tools.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: "17"
    - uses: actions/setup-dotnet@v5
      with:
        dotnet-version: |
          8.0.x
          9.0.x
          10.0.x
    - uses: mamba-org/setup-micromamba@v2
