package irce

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
)

// An interpreter runs the generator's functions. Unlike lli it tracks poison, and so sees undefined behaviour.
type interpreter struct {
	f       *ir.Function
	rng     *rand.Rand // for freezing poison
	values  []ir.Value // constants, by ID
	ticks   []ir.Value
	observe func(in *ir.Instruction, value apint.Int) // if not nil, sees each integer that is not poison
}

const fuel = 40

var errUndefined = errors.New("undefined behaviour")

// run returns what the function passes to @tick.
func (m *interpreter) run(args []ir.Value) ([]ir.Value, error) {
	m.values, m.ticks = slices.Concat(args, make([]ir.Value, m.f.NumValueIDs())), nil
	var from *ir.Block
	for b := m.f.Entry(); b != nil; {
		var entries []ir.Value
		for phi := range b.Phis() {
			entries = append(entries, m.get(phi.IncomingFrom(from)))
		}
		for in := b.First(); in != b.Terminator(); in = in.Next() {
			if in.Op() == ir.Phi {
				m.values[in.ID()], entries = entries[0], entries[1:]
			} else if m.values[in.ID()] = m.compute(in); m.values[in.ID()] == nil {
				return nil, errUndefined
			}
			if value, ok := ir.AsInt(m.values[in.ID()]); ok && m.observe != nil && in.Type().IsInt() {
				m.observe(in, value)
			}
		}
		term, edge := b.Terminator(), 0
		if term.Op() == ir.Ret {
			break
		}
		if term.IsCondBr() {
			taken, ok := ir.AsInt(m.get(term.Condition()))
			if !ok {
				return nil, errUndefined
			}
			edge = 1 - int(taken.Uint64())
		}
		from, b = b, term.Succ(edge)
	}
	return m.ticks, nil
}

func (m *interpreter) get(v ir.Value) ir.Value {
	switch v := v.(type) {
	case *ir.Instruction:
		return m.values[v.ID()]
	case *ir.Argument:
		return m.values[v.ID()]
	}
	return v
}

// compute returns the value of in, or nil if it is undefined to run it.
func (m *interpreter) compute(in *ir.Instruction) ir.Value {
	module, op := m.f.Module(), in.Op()
	var operands []ir.Value
	poisoned := false
	for _, operand := range in.Operands() {
		operands = append(operands, m.get(operand))
		poisoned = poisoned || operands[len(operands)-1].(*ir.Constant).IsUndefOrPoison()
	}
	switch {
	case op == ir.Freeze && poisoned:
		return ir.ConstInt(in.Type(), m.rng.Int64())
	case op == ir.Freeze:
		return operands[0]
	case op == ir.Select:
		return m.choose(in, operands)
	case op == ir.Call && in.Intrinsic() == nil && !poisoned:
		m.ticks = append(m.ticks, operands[1])
		return module.Bool(len(m.ticks) < fuel)
	case in.IntrinsicName() == "llvm.assume" && operands[1] == module.Bool(true):
		return operands[1]
	case op == ir.Call && !in.IsSpeculatable():
		return nil
	case poisoned || op == ir.Add && overflows(in, operands):
		return ir.Poison(in.Type())
	case op == ir.Call:
		return fold.Intrinsic(in.IntrinsicName(), operands[1:]...)
	case op == ir.ICmp:
		return fold.Compare(in.Predicate(), operands[0], operands[1])
	case op.IsCast():
		return fold.Cast(op, operands[0], in.Type())
	}
	return fold.Binary(op, operands[0], operands[1])
}

func (m *interpreter) choose(in *ir.Instruction, operands []ir.Value) ir.Value {
	if condition, ok := ir.AsInt(operands[0]); ok {
		return operands[2-condition.Uint64()]
	}
	return ir.Poison(in.Type())
}

func overflows(add *ir.Instruction, operands []ir.Value) bool {
	x, _ := ir.AsInt(operands[0])
	y, _ := ir.AsInt(operands[1])
	_, signed := x.SAddOverflow(y)
	_, unsigned := x.UAddOverflow(y)
	return signed && add.Has(ir.NSW) || unsigned && add.Has(ir.NUW)
}
