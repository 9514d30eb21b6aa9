// Package provenance records what happened to each FlowFile, and answers questions about it.
package provenance

import (
	"time"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// Type is one of NiFi's event types. The numbers are part of the stored format.
type Type uint8

// The event types.
const (
	Unknown Type = iota
	Create
	Receive
	Fetch
	Send
	Upload
	RemoteInvocation
	Download
	Drop
	Expire
	Fork
	Join
	Clone
	ContentModified
	AttributesModified
	Route
	AddInfo
	Replay
)

var typeNames = [...]string{
	"UNKNOWN", "CREATE", "RECEIVE", "FETCH", "SEND", "UPLOAD", "REMOTE_INVOCATION", "DOWNLOAD", "DROP", "EXPIRE",
	"FORK", "JOIN", "CLONE", "CONTENT_MODIFIED", "ATTRIBUTES_MODIFIED", "ROUTE", "ADDINFO", "REPLAY",
}

// String returns NiFi's name for the type.
func (t Type) String() string {
	if int(t) >= len(typeNames) {
		t = Unknown
	}
	return typeNames[t]
}

// An Event is one thing that happened to a FlowFile.
type Event struct {
	Type      Type
	Time      time.Time
	Processor string
	// Detail is the other system's address, the relationship, or the reason.
	Detail string
	// Parents holds the uuids that a FORK, JOIN or CLONE made this FlowFile from.
	Parents []string
	// Attributes and Size are those that the FlowFile had when the session committed.
	Attributes flowfile.Attributes
	Size       int64
}

// UUID returns the id of the event's FlowFile.
func (e *Event) UUID() string {
	id, _ := e.Attributes.Get(flowfile.AttrUUID)
	return id
}
