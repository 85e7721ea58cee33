package wire

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/mirfile"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// RunMachine is [Mirror.RunFunctions] for machine passes. It needs no mirror, since each function carries all that a pass may know of it.
func (c *Client) RunMachine(request *pb.RunFunctions, file *mirfile.File, functions []*mirfile.Function) ([]Result, Tally, error) {
	run := &pb.RunMachine{Steps: request.GetSteps(), Target: request.GetTarget(), Triple: []byte(file.Module.Triple)}
	for _, f := range functions {
		run.Functions = append(run.Functions, machineFunction(f))
	}
	reply, err := c.run(0, &pb.Request{Kind: &pb.Request_RunMachine{RunMachine: run}}, nil, len(functions))
	if err != nil {
		return nil, Tally{}, err
	}
	results := make([]Result, len(functions))
	for i, outcome := range reply.outcomes {
		results[i] = newResult(outcome, func(changes *pb.Records) (func(), error) {
			text := string(changes.GetText())
			return func() { functions[i].Text = text }, functions[i].Accept(text)
		})
		for _, note := range outcome.GetNotes() {
			if note.LocationNode != nil {
				Locate(note, file.Node(note.GetLocationNode()))
			}
		}
	}
	return results, reply.Tally, nil
}

func machineFunction(f *mirfile.Function) *pb.MachineFunction {
	message := &pb.MachineFunction{Text: []byte(f.Text), Optnone: f.Attrs.Has(ir.AttrOptNone)}
	for _, a := range f.Attrs.All() {
		if a.Kind == ir.AttrString {
			message.Attributes = append(message.Attributes, &pb.Attribute{Key: []byte(a.Key), Value: []byte(a.Value)})
		}
	}
	return message
}
