package ir

import "slices"

// A Bundle is a call's operand bundle, such as "deopt"(i32 1).
type Bundle struct {
	Tag    string
	Inputs []Value
}

type bundleInfo struct {
	tag  string
	size int
}

// Callee returns the value that a call, invoke or callbr calls.
func (in *Instruction) Callee() Value { return in.operands[0] }

// CalledFunction returns the function that in calls directly and with its own signature, or nil.
func (in *Instruction) CalledFunction() *Global {
	if !in.op.IsCall() {
		return nil
	}
	if g := AsGlobal(in.operands[0]); g != nil && g.IsFunction() && g.ValueType == in.source {
		return g
	}
	return nil
}

// Args returns the arguments of a call. Argument i is operand i+1.
func (in *Instruction) Args() []Value {
	end := len(in.operands) - in.NumSuccs()
	if in.extra != nil {
		for _, bundle := range in.extra.bundles {
			end -= bundle.size
		}
	}
	return in.operands[1:end:end]
}

// Arg returns argument i of a call.
func (in *Instruction) Arg(i int) Value { return in.operands[1+i] }

// HasBundles reports whether a call has operand bundles.
func (in *Instruction) HasBundles() bool { return in.extra != nil && len(in.extra.bundles) > 0 }

// Bundles returns the operand bundles of a call.
func (in *Instruction) Bundles() []Bundle {
	if !in.HasBundles() {
		return nil
	}
	bundles := make([]Bundle, len(in.extra.bundles))
	rest := in.operands[1+len(in.Args()):]
	for i, info := range in.extra.bundles {
		bundles[i], rest = Bundle{info.tag, rest[:info.size:info.size]}, rest[info.size:]
	}
	return bundles
}

// SetBundles replaces the operand bundles of a call.
func (in *Instruction) SetBundles(bundles ...Bundle) {
	operands := slices.Clone(in.operands[:1+len(in.Args())])
	infos := make([]bundleInfo, len(bundles))
	for i, bundle := range bundles {
		infos[i] = bundleInfo{bundle.Tag, len(bundle.Inputs)}
		operands = append(operands, bundle.Inputs...)
	}
	in.SetOperands(append(operands, in.operands[len(in.operands)-in.NumSuccs():]...)...)
	in.editExtra().bundles = infos
}

// CallConv returns the calling convention of a call.
func (in *Instruction) CallConv() CallConv { return CallConv(in.mode.get(modeCallConv)) }

// SetCallConv changes the calling convention of a call.
func (in *Instruction) SetCallConv(cc CallConv) { in.setMode(modeCallConv, uint32(cc)) }

// Attrs returns the attributes written on a call.
func (in *Instruction) Attrs() *AttrList { return in.attrs }

// SetAttrs replaces the attributes written on a call.
func (in *Instruction) SetAttrs(attrs *AttrList) { in.attrs, in.fn.changed = attrs, true }

// HasAttr reports whether a call, or the function that it calls, has a function attribute.
func (in *Instruction) HasAttr(kind AttrKind) bool {
	if in.attrs.Function().Has(kind) {
		return true
	}
	g := in.CalledFunction()
	return g != nil && g.HasAttr(kind)
}

// ArgHasAttr reports whether argument i of a call, or the parameter that it is passed to, has an attribute.
func (in *Instruction) ArgHasAttr(i int, kind AttrKind) bool {
	if in.attrs.Param(i).Has(kind) {
		return true
	}
	g := in.CalledFunction()
	return g != nil && g.Attrs.Param(i).Has(kind)
}

// PassesAsMetadata reports whether operand i is an argument for a parameter of type metadata.
func (in *Instruction) PassesAsMetadata(i int) bool {
	signature := in.SourceType()
	if !in.op.IsCall() || signature == nil || signature.kind != FunctionType {
		return false
	}
	params := signature.Params()
	return 0 < i && i <= len(params) && params[i-1].kind == MetadataType
}
