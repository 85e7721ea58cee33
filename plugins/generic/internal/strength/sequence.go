package strength

import (
	"slices"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
)

// A sequence is code that could replace an instruction. Its steps are in no
// block until it is chosen, so asking what they cost leaves the function unchanged.
type sequence struct {
	fn       *ir.Function
	constant *ir.Constant
	variable int // which operand of the instruction is not the constant
	steps    []*ir.Instruction
	result   ir.Value
}

func (s *sequence) add(op ir.Opcode, t *ir.Type, operands ...ir.Value) *ir.Instruction {
	step := s.fn.NewInstruction(op, t, operands...)
	s.steps = append(s.steps, step)
	return step
}

func (s *sequence) binary(op ir.Opcode, x, y ir.Value) *ir.Instruction {
	return s.add(op, x.Type(), x, y)
}

func (s *sequence) withConstant(op ir.Opcode, x ir.Value, c apint.Int) *ir.Instruction {
	return s.binary(op, x, ir.ConstBits(x.Type(), c))
}

func (s *sequence) shift(op ir.Opcode, x ir.Value, bits int, flags ir.Flags) ir.Value {
	if bits == 0 {
		return x
	}
	return s.binary(op, x, ir.ConstInt(x.Type(), int64(bits))).With(flags)
}

func (s *sequence) negateIf(negate bool, x ir.Value) ir.Value {
	if !negate {
		return x
	}
	return s.binary(ir.Sub, ir.Zero(x.Type()), x)
}

// multiplyHigh returns the upper half of x * c, shifted right. Back ends match this form to one instruction.
func (s *sequence) multiplyHigh(x ir.Value, c apint.Int, extend ir.Opcode, shift int) ir.Value {
	t, width := x.Type(), c.Width()
	factor := c.ZExt(2 * width)
	if extend == ir.SExt {
		factor = c.SExt(2 * width)
	}
	wide := s.add(extend, t.WithScalar(t.Module().Int(2*width)), x)
	return s.add(ir.Trunc, t, s.shift(ir.LShr, s.withConstant(ir.Mul, wide, factor), width+shift, 0))
}

// freezeIfShared freezes x if the sequence reads any value twice: were x undef, the two reads could disagree.
func (s *sequence) freezeIfShared(x ir.Value) {
	if fold.IsWellDefined(x) || !s.sharesAValue(x) {
		return
	}
	frozen := s.fn.NewInstruction(ir.Freeze, x.Type(), x)
	for _, step := range s.steps {
		step.ReplaceOperand(x, frozen)
	}
	s.steps = slices.Insert(s.steps, 0, frozen)
}

func (s *sequence) sharesAValue(x ir.Value) bool {
	var read []ir.Value
	for _, step := range s.steps {
		for _, v := range step.Operands() {
			if slices.Contains(read, v) {
				return true
			}
			if _, constant := v.(*ir.Constant); !constant || v == x {
				read = append(read, v)
			}
		}
	}
	return false
}

// replace puts the sequence in the place of in.
func (s *sequence) replace(in *ir.Instruction) {
	for _, step := range s.steps {
		step.SetLoc(in.Loc())
		step.MoveBefore(in)
	}
	if _, constant := s.result.(*ir.Constant); len(s.steps) == 0 && !constant {
		s.result = in.Operand(s.variable) // which may have been replaced since the sequence was built
	}
	if s.result == in { // unreachable code may use its own result
		s.result = ir.Poison(in.Type())
	}
	name := in.Name()
	in.ReplaceAllUsesWith(s.result)
	in.Erase()
	if len(s.steps) > 0 {
		s.steps[len(s.steps)-1].SetName(name)
	}
}

func (s *sequence) discard() {
	for _, step := range s.steps {
		step.Erase()
	}
}
