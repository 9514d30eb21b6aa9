// Package clients embeds the source of the Python, Java and .NET SDKs, so that a generated
// project can carry its support library. Each language has its own file here that embeds it.
package clients
