package cost

import "github.com/passhost/passhost/sdk/ir"

// A lowering says how the code generator handles an operation on a legal type.
type lowering uint8

const (
	native   lowering = iota // one instruction
	promoted                 // one instruction on a wider type
	custom                   // a short sequence
	libcall                  // a call to the runtime
	expanded                 // rewritten as other operations, or lane by lane
)

func (l lowering) isInstruction() bool { return l == native || l == promoted }

func nativeIf(available bool) lowering {
	if available {
		return native
	}
	return expanded
}

func customIf(available bool) lowering {
	if available {
		return custom
	}
	return expanded
}

// lower returns the lowering of an operation, named as its opcode or as its intrinsic without "llvm.".
func (m *Model) lower(op string, t valueType) lowering {
	switch {
	case t.isVector():
		how := m.lowerVector(op, t)
		if how == native && t.isFixed() {
			return custom // it is first moved into a scalable container
		}
		return how
	case op == "bitcast" && m.elen > 0:
		return custom // the operand may be a vector
	case t.isInt():
		return m.lowerInteger(op)
	}
	return m.lowerFloat(op, t)
}

// lowerInteger covers a scalar register, which also holds the floats that have no registers of their own.
func (m *Model) lowerInteger(op string) lowering {
	switch op {
	case "add", "sub", "and", "or", "xor", "shl", "lshr", "ashr", "icmp", "fcmp",
		"zext", "sext", "truncate", "sitofp", "uitofp", "fpext", "fptrunc", "bitcast",
		"ptrtoint", "inttoptr", "ptrtoaddr", "addrspacecast", "lrint", "llrint", "lround", "llround",
		"fadd", "fsub", "fmul", "fdiv", "frem", "fneg", "fabs", "copysign", "fma", "sqrt", "sin", "cos", "pow", "canonicalize":
		return native
	case "fptosi", "fptoui":
		if m.has(zfbfmin) || m.has(zfhmin|zhinxmin) && !m.has(zfh|zhinx) {
			return custom // the operand may have to be widened first
		}
		return native
	case "mul":
		return nativeIf(m.has(zmmul))
	case "sdiv", "udiv", "srem", "urem":
		return nativeIf(m.has(extM))
	case "smin", "smax", "umin", "umax", "ctpop", "ctlz", "cttz":
		return nativeIf(m.has(zbb))
	case "bswap":
		return nativeIf(m.has(zbb | zbkb))
	case "bitreverse":
		return customIf(m.has(zbkb))
	case "abs":
		return nativeIf(m.has(shortForwardBranch))
	case "select":
		return custom
	case "fptosi.sat", "fptoui.sat":
		return customIf(m.has(extF | zfinx))
	}
	return expanded
}

func (m *Model) lowerFloat(op string, t valueType) lowering {
	convertOnly := t.bits == 16 && (t.kind != ir.HalfType || !m.has(zfh|zhinx))
	switch op {
	case "fadd", "fsub", "fmul", "fdiv", "fma", "sqrt", "fcmp", "minnum", "maxnum", "minimumnum", "maximumnum", "canonicalize":
		if convertOnly {
			return promoted
		}
		return native
	case "fneg", "fabs", "copysign":
		if convertOnly {
			return custom
		}
		return native
	case "floor", "ceil", "trunc", "rint", "round", "roundeven", "nearbyint":
		switch {
		case op == "nearbyint" && t.kind == ir.BFloatType:
			return expanded
		case convertOnly:
			return promoted
		case m.has(zfa):
			return native
		case op == "nearbyint" && t.bits == 16:
			return promoted
		}
		return customIf(op != "nearbyint" && t.bits <= m.xlen)
	case "minimum", "maximum":
		switch {
		case t.kind == ir.BFloatType:
			return expanded
		case convertOnly:
			return promoted
		case m.has(zfa):
			return native
		}
		return custom
	case "frem", "sin", "cos", "pow":
		if t.bits > 16 {
			return libcall
		}
		return promoted
	case "select":
		return custom
	case "fpext", "fptrunc", "sitofp", "uitofp", "bitcast":
		return native
	}
	if t.kind == ir.HalfType {
		return promoted
	}
	return expanded
}

// lowerVector answers for the scalable type that t is, or is held in.
func (m *Model) lowerVector(op string, t valueType) lowering {
	switch op {
	case "bitcast", "ptrtoint", "inttoptr", "ptrtoaddr", "addrspacecast":
		return native
	case "sitofp", "uitofp":
		return customIf(t.scalable)
	case "select", "truncate", "fptosi", "fptoui", "fpext", "fptrunc":
		return custom
	}
	switch {
	case !m.isLegal(t):
		return nativeIf(!isOperation(op) && op != "frem")
	case t.isMask():
		switch op {
		case "and", "or", "xor", "icmp":
			return native
		case "zext", "sext", "ctpop", "ctlz", "cttz":
			return nativeIf(t.scalable)
		}
		return expanded
	case t.isInt():
		return m.lowerIntegerVector(op, t)
	}
	return m.lowerFloatVector(op, t)
}

func (m *Model) lowerIntegerVector(op string, t valueType) lowering {
	switch op {
	case "add", "sub", "mul", "sdiv", "udiv", "srem", "urem", "and", "or", "xor", "shl", "lshr", "ashr", "icmp", "vselect",
		"smin", "smax", "umin", "umax", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat":
		return native
	case "zext", "sext", "fptosi.sat", "fptoui.sat", "abs":
		return custom
	case "bswap":
		return nativeIf(m.has(zvkb))
	case "bitreverse", "ctpop", "ctlz", "cttz":
		return nativeIf(m.has(zvbb))
	case "lrint", "llrint", "lround", "llround":
		return custom
	}
	return expanded
}

func (m *Model) lowerFloatVector(op string, t valueType) lowering {
	how := expanded
	switch op {
	case "vselect":
		return native
	case "fneg", "fabs", "copysign":
		return nativeIf(!m.convertOnly(t))
	case "fadd", "fsub", "fmul", "fdiv", "fma", "sqrt", "fcmp", "minnum", "maxnum", "minimumnum", "maximumnum":
		how = native
	case "canonicalize":
		how = nativeIf(t.scalable)
	case "minimum", "maximum", "floor", "ceil", "trunc", "rint", "round", "roundeven", "nearbyint":
		how = custom
	}
	switch {
	case how == expanded || !m.convertOnly(t):
		return how
	case m.isLegal(t.of(f32)):
		return promoted
	}
	// The widened group would be too large.
	return customIf(t.scalable)
}
