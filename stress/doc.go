// Package stress tries the built programs at their limits, and soaks them. Its tests need Linux,
// and run only through `make test-limits` and `make soak`.
package stress
