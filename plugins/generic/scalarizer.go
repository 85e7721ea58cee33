package generic

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
)

// scalarizer replaces each operation on vectors with one for each lane. Vectors remain
// only as glue, where a call, a return or memory takes or gives one whole.
//
//	%sum = add <2 x i32> %v, <i32 1, i32 2>
//	ret <2 x i32> %sum
//	=>
//	%v.i0 = extractelement <2 x i32> %v, i64 0
//	%v.i1 = extractelement <2 x i32> %v, i64 1
//	%sum.i0 = add i32 %v.i0, 1
//	%sum.i1 = add i32 %v.i1, 2
//	%sum.upto0 = insertelement <2 x i32> poison, i32 %sum.i0, i64 0
//	%sum = insertelement <2 x i32> %sum.upto0, i32 %sum.i1, i64 1
//	ret <2 x i32> %sum
var scalarizer = &sdk.FunctionPass{
	Name:    "scalarizer",
	Doc:     "split vector operations into scalar ones",
	Options: sdk.Options{splitMemory, splitVariableIndex, minFragmentBits},
	Needs:   sdk.Needs{Features: ir.HasVector},
	Run:     runScalarizer,
}

var (
	splitMemory        = &sdk.Option[bool]{Name: "load-store", Doc: "also split loads and stores"}
	splitVariableIndex = &sdk.Option[bool]{Name: "variable-insert-extract", Doc: "turn a run-time lane index into selects", Default: true}
	minFragmentBits    = &sdk.Option[int]{Name: "min-bits", Doc: "keep narrow lanes together in vectors of up to this many bits"}
)

// maxSplitLanes bounds the code that one instruction can turn into.
const maxSplitLanes = 4096

// A splitter scalarizes one function. It visits definitions before uses and
// rewrites each operand when it gets to the user, so it needs no use lists.
type splitter struct {
	pass *sdk.Pass
	fragments
	memory, variableIndex bool

	phis     []*ir.Instruction // their entries wait until every block is done
	operands []ir.Value        // scratch
}

func runScalarizer(pass *sdk.Pass, f *ir.Function) error {
	s := splitter{pass: pass, memory: splitMemory.Get(pass), variableIndex: splitVariableIndex.Get(pass)}
	s.open(f, minFragmentBits.Get(pass))
	defer s.release()

	dom := f.Dominators()
	for _, b := range dom.ReversePostorder() {
		for in := range b.Instructions() {
			s.visit(in)
		}
	}
	for b := range f.Blocks() {
		if !dom.Reachable(b) {
			for in := range b.Instructions() {
				s.keep(in)
			}
		}
	}
	for _, phi := range s.phis {
		s.completePhi(phi)
	}
	if erased := s.eraseReplaced(); erased > 0 {
		pass.CountN("Number of vector instructions split", erased)
		pass.Passed(nil, "Scalarized", "split %d vector instructions", erased)
	}
	return nil
}

func (s *splitter) visit(in *ir.Instruction) {
	if in.Op() == ir.Phi {
		s.phis = append(s.phis, in)
	}
	if !s.split(in) && in.Op() != ir.Phi {
		s.keep(in)
	}
}

// split reports whether it has recorded a replacement for in.
func (s *splitter) split(in *ir.Instruction) bool {
	switch in.Op() {
	case ir.ExtractElement:
		return s.extractElement(in)
	case ir.ExtractValue:
		return s.extractValue(in)
	case ir.Store:
		return s.access(in)
	case ir.Call:
		return s.call(in)
	case ir.BitCast:
		if in.Operand(0).Type().Len() != in.Type().Len() {
			return s.reinterpret(in)
		}
	}
	how, ok := s.splitOf(in.Type())
	if !ok || !s.canScatterOperands(in) {
		return false
	}
	switch op := in.Op(); {
	case op == ir.InsertElement:
		return s.insertElement(in, how)
	case op == ir.ShuffleVector:
		return s.shuffle(in, how)
	case op == ir.Phi:
		return s.phi(in, how)
	case op == ir.Load:
		return s.access(in)
	case op.IsBinary(), op.IsCast(), op == ir.FNeg, op == ir.ICmp, op == ir.FCmp, op == ir.Select, op == ir.Freeze, op == ir.GetElementPtr:
		return s.lanewise(in, how)
	}
	return false
}

// lanewise splits an instruction whose result lanes each depend on the same lane of its vector operands.
func (s *splitter) lanewise(in *ir.Instruction, how vectorSplit) bool {
	if !s.operandsSplitAlike(in, how) {
		return false
	}
	b, parts := ir.Before(in), s.replace(in, how.count)
	for i := range parts {
		parts[i] = s.copyFor(b, in, i, how.fragmentType(i))
	}
	return true
}

func (s *splitter) operandsSplitAlike(in *ir.Instruction, how vectorSplit) bool {
	for _, operand := range in.Operands() {
		if t := operand.Type(); t.IsVector() {
			if theirs, ok := s.splitOf(t); !ok || theirs.packed != how.packed {
				return false
			}
		}
	}
	return true
}

// copyFor inserts a copy of in, with all its flags and metadata, that works on fragment i.
func (s *splitter) copyFor(b *ir.Builder, in *ir.Instruction, i int, result *ir.Type) *ir.Instruction {
	part := in.Clone()
	part.SetType(result)
	for k, operand := range in.Operands() {
		if operand.Type().IsVector() {
			part.SetOperand(k, s.part(operand, i))
		} else {
			part.SetOperand(k, s.whole(operand))
		}
	}
	return namePart(b.Insert(part), in, ".i", i)
}

func (s *splitter) phi(in *ir.Instruction, how vectorSplit) bool {
	if !hasRoomAfter(in) {
		return false
	}
	b, parts := ir.Before(in), s.replace(in, how.count)
	for i := range parts {
		parts[i] = namePart(b.New(ir.Phi, how.fragmentType(i)).With(in.Flags()), in, ".i", i)
	}
	return true
}

func (s *splitter) completePhi(phi *ir.Instruction) {
	parts := s.replacement(phi)
	if parts == nil {
		s.keep(phi)
	}
	for i, part := range parts {
		s.operands = s.operands[:0]
		for v, pred := range phi.Incoming() {
			s.operands = append(s.operands, s.part(v, i), pred)
		}
		part.(*ir.Instruction).SetOperands(s.operands...)
	}
}

// call splits a call to a lanewise intrinsic. If that returns a struct of vectors, its parts are structs.
func (s *splitter) call(in *ir.Instruction) bool {
	intrinsic, vector := in.Intrinsic(), in.Type()
	if intrinsic == nil || !intrinsic.IsLanewise() {
		return false
	}
	if vector.IsStruct() {
		vector = vector.Member(0)
	}
	how, ok := s.splitOf(vector)
	if !ok || !s.operandsSplitAlike(in, how) || !s.canScatterOperands(in) {
		return false
	}
	for _, field := range in.Type().Subtypes() {
		if theirs, _ := s.splitOf(field); field.IsVector() && theirs.packed != how.packed {
			return false
		}
	}
	for i, arg := range in.Args() {
		if arg.Type().IsVector() && intrinsic.IsScalarArg(i) {
			return false
		}
	}

	b, parts := ir.Before(in), s.replace(in, how.count)
	var callee *ir.Global
	for i := range parts {
		if i == 0 || how.lanesIn(i) != how.packed {
			callee = narrowIntrinsic(in, how.lanesIn(i))
		}
		part := s.copyFor(b, in, i, callee.ValueType.Result())
		part.SetOperand(0, callee.Addr())
		part.SetSourceType(callee.ValueType)
		parts[i] = part
	}
	return true
}

// narrowIntrinsic declares the intrinsic that call calls for another number of lanes.
func narrowIntrinsic(call *ir.Instruction, lanes int) *ir.Global {
	intrinsic := call.Intrinsic()
	overloads, _ := intrinsic.Match(call.SourceType())
	for i, t := range overloads {
		if t.IsVector() {
			overloads[i] = lanesOf(t.Elem(), lanes)
		}
	}
	return call.Type().Module().DeclareIntrinsic(intrinsic.Name, overloads...)
}

// extractValue splits the use of one result of a call that was split.
func (s *splitter) extractValue(in *ir.Instruction) bool {
	results := s.replacement(in.Operand(0))
	if results == nil {
		return false
	}
	b, parts := ir.Before(in), s.replace(in, len(results))
	for i, result := range results {
		parts[i] = namePart(b.ExtractValue(result, in.Indices()...), in, ".i", i)
	}
	return true
}

// access splits a load or a store.
func (s *splitter) access(in *ir.Instruction) bool {
	if !s.memory {
		return false
	}
	how, ok := s.splitOf(in.AccessType())
	if !ok || !s.canScatterOperands(in) {
		return false
	}
	lane, layout := in.AccessType().Elem(), s.module.Layout()
	laneBytes := layout.AllocSize(lane).Min
	switch {
	case !in.IsSimple():
		s.pass.Missed(in, "NotSimple", "a volatile or atomic %s must stay one access", in.Op())
		return false
	case layout.SizeInBits(lane).Min != 8*laneBytes:
		s.pass.Missed(in, "PackedLanes", "the lanes of %s have no addresses of their own", in.AccessType())
		return false
	}

	align := in.Align()
	if align == 0 {
		align = layout.ABIAlign(in.AccessType())
	}
	b, parts, base := ir.Before(in), s.replace(in, how.count), s.whole(in.Pointer())
	for i := range parts {
		first, pointer := i*how.packed, base
		if i > 0 {
			pointer = namePart(b.GEP(lane, base, ir.ConstInt(s.module.Int(32), int64(first))), base, ".i", i)
		}
		result := in.Type()
		if in.Op() == ir.Load {
			result = how.fragmentType(i)
		}
		part := s.copyFor(b, in, i, result)
		part.SetOperand(part.NumOperands()-1, pointer)
		part.SetAlign(ir.AlignAt(align, int64(first)*int64(laneBytes)))
		parts[i] = part
	}
	return true
}
