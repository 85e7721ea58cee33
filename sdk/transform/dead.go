package transform

import (
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// IsDead reports whether nothing uses in and nothing would miss it.
func IsDead(in *ir.Instruction) bool { return isRemovable(in) && !in.HasUses() }

// isRemovable reports whether in matters only for its result.
func isRemovable(in *ir.Instruction) bool {
	if in.Op().Is(ir.TraitTerminator | ir.TraitPad | ir.TraitDebug) {
		return false
	}
	return !in.HasSideEffects() || in.Op() == ir.Call && isIdleCall(in)
}

// isIdleCall recognizes the calls whose declared effects only keep them in order, or are void for these arguments.
func isIdleCall(call *ir.Instruction) bool {
	switch name := call.IntrinsicName(); name {
	case "llvm.stacksave", "llvm.launder.invariant.group", "llvm.allow.runtime.check", "llvm.allow.ubsan.check":
		return true
	case "llvm.assume", "llvm.experimental.guard":
		condition, ok := ir.AsInt(call.Arg(0))
		return ok && condition.IsOne() && (name != "llvm.assume" || !call.HasBundles())
	case "llvm.lifetime.start", "llvm.lifetime.end":
		c, ok := call.Arg(0).(*ir.Constant)
		return ok && c.IsUndefOrPoison()
	default:
		if !strings.HasPrefix(name, "llvm.experimental.constrained.") {
			return false
		}
		args := call.Args()
		exceptions, _ := args[len(args)-1].(*ir.Metadata)
		return exceptions.Text() == "fpexcept.ignore" || exceptions.Text() == "fpexcept.maytrap"
	}
}

// IsLifetimeMarker reports whether in calls llvm.lifetime.start or llvm.lifetime.end.
func IsLifetimeMarker(in *ir.Instruction) bool {
	name := in.IntrinsicName()
	return name == "llvm.lifetime.start" || name == "llvm.lifetime.end"
}

// EraseDead erases those of the values that are dead instructions, then the ones
// that only they used, and so on. It returns how many went. Debug records are salvaged.
func EraseDead(values ...ir.Value) (erased int) {
	var work Worklist
	for _, v := range values {
		work.Add(v)
	}
	for in := range work.Drain() {
		if !IsDead(in) {
			continue
		}
		SalvageDebugRecords(in)
		for _, operand := range in.Operands() {
			work.Add(operand)
		}
		in.Erase()
		erased++
	}
	return erased
}
