// Package version holds the one version number of every ffgen artifact.
package version

// Number is the version of the binaries and of all four SDKs.
const Number = "0.1.0"
