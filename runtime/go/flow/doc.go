// Package flow runs NiFi-style flows inside a Go program.
//
// A [Definition] names processors and the connections between them. [New] checks it and returns a [Flow].
// A [Processor] does its work in a [Session], which commits all of its changes at once or none of them.
// Queued FlowFiles are in memory by default; with the store of package durable they outlive any crash.
package flow
