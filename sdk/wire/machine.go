package wire

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// MachineFunction returns the message for a machine function's text and the IR function, if any, that it was made from.
func MachineFunction(text string, from *ir.Global) *pb.MachineFunction {
	f := &pb.MachineFunction{Text: []byte(text)}
	if from != nil {
		f.Optnone = from.HasAttr(ir.AttrOptNone)
		for _, a := range from.Attrs.Function().All() {
			if a.Kind == ir.AttrString {
				f.Attributes = append(f.Attributes, &pb.Attribute{Key: []byte(a.Key), Value: []byte(a.Value)})
			}
		}
	}
	return f
}

// RunMachine runs machine passes on a batch of functions, and returns a result
// for each. It asks accept to check the new text of function i, and for the way to store it.
func (c *Client) RunMachine(run *pb.RunMachine, accept func(i int, text string) (store func(), err error)) ([]Result, []*pb.Counter, error) {
	reply, err := c.run(0, &pb.Request{Kind: &pb.Request_RunMachine{RunMachine: run}}, nil, len(run.GetFunctions()))
	if err != nil {
		return nil, nil, err
	}
	results := make([]Result, len(run.GetFunctions()))
	for i, outcome := range reply.GetOutcomes() {
		results[i] = newResult(outcome, func(changes *pb.Records) (func(), error) { return accept(i, string(changes.GetText())) })
	}
	return results, reply.GetCounters(), nil
}
