package clients

import "embed"

// Python holds the source of the Python SDK.
//
//go:embed python/README.md python/requirements-dev.txt python/src/ffgen/py.typed python/src/ffgen/*.py python/src/ffgen/*/*.py
var Python embed.FS
