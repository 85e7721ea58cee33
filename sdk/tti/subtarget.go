package tti

import "github.com/passhost/passhost/sdk/ir"

// A Subtarget is the processor that a function is compiled for. It is comparable, so it can key a map of providers.
type Subtarget struct {
	Triple     string
	CPU        string // as for -mcpu
	TuneCPU    string // the processor to tune for, if it is not CPU
	Features   string // as for -mattr: "+m,+v,-c", where later ones win
	DataLayout string
	// MinVScale and MaxVScale are the function's vscale_range; 0 if it gives no such bound.
	MinVScale, MaxVScale uint32
}

// SubtargetOf returns the subtarget of a function, given the values of -mcpu and -mattr.
// As in opt, the function's own processor wins, and the given features follow its own.
func SubtargetOf(fn *ir.Global, cpu, features string) Subtarget {
	m, attrs := fn.Module(), fn.Attrs.Function()
	s := Subtarget{Triple: m.Triple, CPU: cpu, Features: features, DataLayout: m.DataLayout}
	if own, ok := attrs.Value("target-cpu"); ok {
		s.CPU = own
	}
	s.TuneCPU, _ = attrs.Value("tune-cpu")
	if own, _ := attrs.Value("target-features"); own != "" {
		s.Features = own
		if features != "" {
			s.Features += "," + features
		}
	}
	if bounds, ok := attrs.Get(ir.AttrVScaleRange); ok {
		s.MinVScale, s.MaxVScale = uint32(bounds.Int>>32), uint32(bounds.Int)
	}
	return s
}
