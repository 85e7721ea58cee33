package ir

// The operations of a DIExpression that have operands or rules of placement.
const (
	dwOpConstu          = 0x10
	dwOpConsts          = 0x11
	dwOpSwap            = 0x16
	dwOpPlusUconst      = 0x23
	dwOpReg0            = 0x50
	dwOpBreg0           = 0x70
	dwOpBreg31          = 0x8f
	dwOpRegx            = 0x90
	dwOpBregx           = 0x92
	dwOpDerefSize       = 0x94
	dwOpStackValue      = 0x9f
	dwOpFragment        = 0x1000
	dwOpConvert         = 0x1001
	dwOpTagOffset       = 0x1002
	dwOpEntryValue      = 0x1003
	dwOpArg             = 0x1005
	dwOpExtractSigned   = 0x1006
	dwOpExtractUnsigned = 0x1007
)

// plainExpressionOps are the operations without operands that may stand anywhere.
var plainExpressionOps = dwarfOps.set("deref dup over rot xderef abs and div minus mod mul neg not or plus " +
	"shl shr shra xor eq ge gt le lt ne lit0 push_object_address LLVM_implicit_pointer")

// LookupExpressionWord returns the number of a word in a DIExpression: an
// operation such as DW_OP_deref, or an encoding such as DW_ATE_signed.
func LookupExpressionWord(name string) (uint64, bool) {
	if op, ok := dwarfOps.Lookup(name); ok {
		return op, true
	}
	return dwarfEncodings.Lookup(name)
}

// ExpressionOperands returns how many elements of a DIExpression follow the
// operation op as its operands.
func ExpressionOperands(op uint64) int {
	switch op {
	case dwOpFragment, dwOpConvert, dwOpExtractSigned, dwOpExtractUnsigned, dwOpBregx:
		return 2
	case dwOpConstu, dwOpConsts, dwOpDerefSize, dwOpPlusUconst, dwOpRegx, dwOpTagOffset, dwOpEntryValue, dwOpArg:
		return 1
	}
	if dwOpBreg0 <= op && op <= dwOpBreg31 {
		return 1
	}
	return 0
}

// ValidExpression reports whether LLVM accepts the elements of a DIExpression.
func ValidExpression(elements []uint64) bool {
	for at := 0; at < len(elements); {
		op := elements[at]
		operands := ExpressionOperands(op)
		next := at + 1 + operands
		switch {
		case next > len(elements):
			return false
		case dwOpReg0 <= op && op <= dwOpBreg31:
			return true
		case op == dwOpFragment:
			return next == len(elements)
		case op == dwOpEntryValue:
			first := at == 0 || at == 2 && elements[0] == dwOpArg && elements[1] == 0
			return first && elements[at+1] == 1
		case op == dwOpStackValue:
			if next < len(elements) && elements[next] != dwOpFragment {
				return false
			}
		case op == dwOpSwap:
			if len(elements) == 1 {
				return false
			}
		case operands == 0 && !plainExpressionOps[op]:
			return false
		}
		at = next
	}
	return true
}
