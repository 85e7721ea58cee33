package manager

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// UsesCosts reports whether any pass of the plan asks for costs.
func (p Plan) UsesCosts() bool {
	return slices.ContainsFunc(p, func(step Step) bool { return step.Pass.GetUsesCosts() })
}

// A costRelay takes the queries of passes to the cost model. When that fails, so does the pass
// that asked; the relay remembers the cause, so that the blame goes to the right plugin.
type costRelay struct {
	model   registry.CostModel
	asking  sync.RWMutex // read-locked by each query on its way
	failure atomic.Pointer[error]
}

// ask refuses at once after a failure: the trip is lost, and need not wait for the model to fail again.
func (c *costRelay) ask(ask *pb.AskCosts) (*pb.Costs, error) {
	c.asking.RLock()
	defer c.asking.RUnlock()
	if c.model.Plugin == nil {
		return nil, errors.New("no pass of the pipeline says that it uses costs")
	}
	if failure := c.failure.Load(); failure != nil {
		return nil, *failure
	}
	costs, err := c.model.Ask(ask)
	if err != nil {
		c.failure.CompareAndSwap(nil, &err)
	}
	return costs, err
}

// blame is called after a trip, with the reason why it was lost, if it was. It returns
// that reason or, if the cost model failed meanwhile, the model's failure.
func (c *costRelay) blame(lost error) error {
	c.asking.Lock()
	defer c.asking.Unlock()
	return *cmp.Or(c.failure.Swap(nil), &lost)
}
