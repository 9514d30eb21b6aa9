package storm

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
)

// longestPenalty replaces longer waits in a bolt, where Storm's timeout is running.
const longestPenalty = time.Second

// problems says why a flow cannot run on Storm.
func (p *plan) problems(patience time.Duration) (problems flow.Problems) {
	refuse := func(name string, reason error, path ...string) {
		if reason != nil {
			problems = append(problems, flow.Problem{Path: path, InKey: true, Message: fmt.Sprintf("%s cannot run on Storm: %v", name, reason)})
		}
	}
	for _, unit := range p.units() {
		for _, node := range unit {
			refuse(node.Name, p.checkNode(node, unit, patience), "processors", node.Name)
		}
	}
	for i, c := range p.Connections {
		if !p.stageOf[c.From].spout && (c.Expiry > 0 || len(c.Prioritizers) > 0) {
			refuse(c.From+"->"+c.To, errors.New("only a source's connection has a queue there, for an expiry or prioritizers"), "connections", strconv.Itoa(i))
		}
	}
	return problems
}

func (p *plan) checkNode(node *flow.Node, unit []*flow.Node, patience time.Duration) error {
	s := p.stageOf[node.Name]
	listens := slices.ContainsFunc(node.Type.Properties, func(p *flow.Property) bool { return p.Name == "Listening Port" })
	retries := node.Retry.Count
	if retries == 0 && len(node.Retry.Relationships) > 0 {
		retries = 10
	}
	switch {
	case node.Type.Name == "HandleHttpRequest" || node.Type.Name == "HandleHttpResponse":
		return errors.New("a request is answered by the process that took it; use ListenHTTP, or run this part on one engine")
	case node.Stopped:
		return errors.New("nothing could start a stopped processor there")
	case node.Parallelism < 0:
		return errors.New("its parallelism is 0")
	case s.spout && node.Type.Input == flow.InputRequired:
		return errors.New("no source leads to its loop")
	case s.spout && node.GroupBy != "":
		return errors.New("a source has no input to group")
	case s.spout && s.parallelism > 1 && (node.Type.Serial || listens):
		return fmt.Errorf("copies of %s would compete for the same input; set parallelism on the next processor", node.Type.Name)
	case !s.spout && (node.Period > 0 || node.Cron != ""):
		return errors.New("tuples would time out while they wait for its schedule")
	case !s.spout && time.Duration(retries)*longestPenalty >= patience:
		return fmt.Errorf("its %d retries would outlast the %v that a bolt may spend on a tuple; lower the count, or raise the timeout", retries, patience)
	case len(unit) > 1 && (node.GroupBy != "" || node.Parallelism > 0 && node.Parallelism != s.parallelism):
		return errors.New("a loop is one bolt, so its processors have one parallelism and no group_by")
	case !s.spout && node.Type.Serial && s.parallelism > 1 && node.GroupBy == "":
		return errors.New("it keeps state, so with parallelism it needs a group_by")
	case node.Type.Spread != nil:
		return node.Type.Spread(node)
	}
	return nil
}
