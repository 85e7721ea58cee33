package sdk

import (
	"strconv"
	"strings"

	"github.com/passhost/passhost/sdk/mir"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A MachinePass works on one function of machine IR at a time. Run is called from several
// goroutines at once. It must not keep any part of the function after it returns.
type MachinePass struct {
	Name    string
	Aliases []string
	Doc     string
	Options Options
	// Required marks a pass that the code cannot do without. It also runs on optnone functions.
	Required bool
	Run      func(*Pass, *mir.Function) error
}

func (p *MachinePass) name() string { return p.Name }

func (p *MachinePass) describe() *pb.Pass {
	return &pb.Pass{
		Kind: pb.Pass_MACHINE, Name: p.Name, Aliases: p.Aliases, Doc: p.Doc, Required: p.Required,
		Options: p.Options.describe(),
	}
}

func (s *session) runMachine(request *pb.RunMachine) (*pb.Results, error) {
	steps := make([]readyStep[*mir.Function], len(request.GetSteps()))
	for i, step := range request.GetSteps() {
		pass, err := findPass[*MachinePass](s.plugin, step)
		if err != nil {
			return nil, err
		}
		steps[i] = readyStep[*mir.Function]{s.newPass(step, i, string(request.GetTriple()), request.GetTarget()), pass.Run}
	}
	results := new(pb.Results)
	for _, function := range request.GetFunctions() {
		text := string(function.GetText())
		f, err := mir.ParseFunction(text)
		if err != nil {
			return nil, err
		}
		f.Attributes = make(map[string]string, len(function.GetAttributes()))
		for _, a := range function.GetAttributes() {
			f.Attributes[string(a.GetKey())] = string(a.GetValue())
		}
		length := countInstructions(f)
		results.Outcomes = append(results.Outcomes, runSteps(steps, f, function.GetOptnone(), func() (*pb.Records, error) {
			if after := f.String(); countInstructions(f) != length || !isSameCode(text, after) {
				return &pb.Records{Text: []byte(after)}, nil
			}
			return nil, nil
		}))
		f.Discard()
	}
	for _, step := range steps {
		step.tally(results)
	}
	return results, nil
}

func countInstructions(f *mir.Function) (count int) {
	for _, b := range f.Blocks {
		count += len(b.Instructions)
	}
	return count
}

// isSameCode reports whether two texts differ in layout and comments at most, so that those survive.
func isSameCode(before, after string) bool {
	if after == before {
		return true
	}
	unchanged, err := mir.ParseFunction(before)
	if err != nil {
		return false
	}
	defer unchanged.Discard()
	return unchanged.String() == after
}

// locateMachine returns the number of the debug location of a machine instruction or block, if it has one.
func locateMachine(at Site) *uint32 {
	switch at := at.(type) {
	case *mir.Instruction:
		if number, err := strconv.ParseUint(strings.TrimPrefix(at.Annotation("debug-location"), "!"), 10, 32); err == nil {
			return new(uint32(number))
		}
	case *mir.Block:
		for _, in := range at.Instructions {
			if number := locateMachine(in); number != nil {
				return number
			}
		}
	}
	return nil
}
