// Package plan describes codecs as data.
package plan

// Program is the input of every printer.
type Program struct{}
