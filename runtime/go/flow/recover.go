package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

// An OrphanError refuses to start a flow that lacks connections in which FlowFiles are stored. It holds how many
// each has. Give a connection such a name to take them over, or list it in [Options.DropQueues].
type OrphanError map[string]int64

func (e OrphanError) Error() string {
	var queues []string
	for _, name := range slices.Sorted(maps.Keys(e)) {
		queues = append(queues, fmt.Sprintf("%d in %q", e[name], name))
	}
	return "FlowFiles are queued in connections that the flow no longer has: " + strings.Join(queues, ", ")
}

// recover indexes what the store holds, and allows for a definition that has changed since.
func (f *Flow) recover(drop []string) (err error) {
	for _, host := range f.hosts {
		if host.state, err = f.store.State(host.node.Name); err != nil {
			return err
		}
	}
	byName, reordered := map[string]*queue{}, map[*queue]bool{}
	for _, q := range f.queues {
		byName[q.name] = q
	}
	var orphans []*queue
	err = f.store.Blocks(func(header *store.Header) {
		q := byName[header.Queue]
		if q == nil {
			owner := f.newHost(Node{Name: header.Queue}, &part{})
			q = newQueue(header.Queue, &Connection{}, owner, owner)
			byName[q.name], orphans = q, append(orphans, q)
		}
		if q.add(header, nil); header.Order != q.order {
			reordered[q] = true
		}
	})
	if err != nil {
		return err
	}
	if err := f.dropOrphans(orphans, drop); err != nil {
		return err
	}
	for q := range reordered {
		if err := q.rework(q.lend(everyRun), func(_ *Session, file *FlowFile) { file.fate = requeued }); err != nil {
			return err
		}
	}
	return nil
}

func (f *Flow) dropOrphans(orphans []*queue, drop []string) error {
	refused := OrphanError{}
	for _, q := range orphans {
		if !slices.Contains(drop, q.name) {
			refused[q.name] = q.size.count
		}
	}
	if len(refused) > 0 {
		return refused
	}
	for _, q := range orphans {
		f.log.Warn("dropping a queue", "queue", q.name, "flowfiles", q.size.count)
		if err := q.rework(q.lend(everyRun), discard("its connection was removed")); err != nil {
			return err
		}
	}
	return nil
}

func everyRun(run) bool { return true }
