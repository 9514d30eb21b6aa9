// Package templates embeds the text/template files that print Python, Java and C#.
// Each language has its own folder, and its own file here that embeds it.
package templates
