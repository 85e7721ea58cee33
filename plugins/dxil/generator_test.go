package dxil

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// A programWriter writes programs that fill objects with vectors, shuffle them about
// in every way that the passes know of, and print a hash of all that they read.
type programWriter struct {
	rng           *rand.Rand
	types         *ir.Module
	globals, body strings.Builder
	names         int
}

// An object is a global or an alloca. Each has a twin of its type to be copied to and from.
type object struct {
	name, twin string
	t          *ir.Type
}

// A choice is one index on the way into an object.
type choice struct {
	in    *ir.Type
	index string
	fixed int64 // the index, or -1 if it is computed
}

const prelude = `
@noise = internal global i32 12345
@hash = internal global i64 0
@format = private constant [6 x i8] c"%llx\0A\00"
declare i32 @printf(ptr, ...)

define internal i32 @random() {
  %old = load volatile i32, ptr @noise
  %scaled = mul i32 %old, 1103515245
  %new = add i32 %scaled, 12345
  store volatile i32 %new, ptr @noise
  %high = lshr i32 %new, 16
  ret i32 %high
}

define internal void @mix(i64 %x) {
  %old = load i64, ptr @hash
  %scaled = mul i64 %old, 1000003
  %new = add i64 %scaled, %x
  store i64 %new, ptr @hash
  ret void
}
`

// randomProgram returns a program that prints a line for each of its functions.
func randomProgram(seed uint64, layout string, functions int) string {
	w := programWriter{rng: rand.New(rand.NewPCG(seed, 0)), types: ir.NewModule()}
	w.types.DataLayout = layout
	for f := range functions {
		w.function(f)
	}
	w.line("define i32 @main() {")
	for f := range functions {
		w.line("  store i64 0, ptr @hash\n  call void @f%d()", f)
		w.value("call i32 (ptr, ...) @printf(ptr @format, i64 %s)", w.value("load i64, ptr @hash"))
	}
	w.line("  ret i32 0\n}")
	return fmt.Sprintf("target datalayout = %q\n", layout) + prelude + w.globals.String() + w.body.String()
}

func (w *programWriter) line(format string, args ...any) { fmt.Fprintf(&w.body, format+"\n", args...) }

func (w *programWriter) name(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

func (w *programWriter) value(format string, args ...any) string {
	name := w.name("%v")
	w.line("  %s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (w *programWriter) oneIn(n int) bool { return w.rng.IntN(n) == 0 }

func pick[T any](w *programWriter, choices ...T) T { return choices[w.rng.IntN(len(choices))] }

func (w *programWriter) scalarType() *ir.Type {
	m := w.types
	return pick(w, m.Int(1), m.Int(8), m.Int(16), m.Int(32), m.Int(64), m.Primitive(ir.FloatType), m.Primitive(ir.DoubleType))
}

// dataType returns a type with a vector in it.
func (w *programWriter) dataType(depth int) *ir.Type {
	switch {
	case depth == 0 || w.oneIn(5):
		return ir.VectorOf(pick[uint64](w, 1, 2, 3, 3, 4), w.scalarType())
	case !w.oneIn(3):
		return ir.ArrayOf(1+w.rng.Uint64N(3), w.dataType(depth-1))
	}
	fields := []*ir.Type{w.dataType(depth - 1)}
	for range w.rng.IntN(3) {
		fields = append(fields, pick(w, w.scalarType(), ir.ArrayOf(3, w.scalarType()), w.dataType(depth-1)))
	}
	w.rng.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	return w.types.Struct(fields, w.oneIn(4))
}

func (w *programWriter) constant(t *ir.Type) *ir.Constant {
	switch {
	case t.IsInt():
		return ir.ConstInt(t, w.rng.Int64N(1000))
	case t.IsFloat():
		return ir.ConstFloat(t, float64(w.rng.IntN(64))/4)
	case w.oneIn(6):
		return ir.Zero(t)
	case t.IsVector() && w.oneIn(4):
		return ir.Splat(t, w.constant(t.Elem()))
	}
	members := make([]*ir.Constant, t.Len())
	for i := range members {
		members[i] = w.constant(t.Member(uint64(i)))
	}
	return ir.Aggregate(t, members)
}

func (w *programWriter) object(t *ir.Type) string {
	if w.oneIn(2) {
		name := w.name("@g")
		fmt.Fprintf(&w.globals, "%s = %s global %s\n", name, pick(w, "internal", "hidden"), w.constant(t))
		return name
	}
	name := w.value("alloca %s", t)
	w.line("  store %s, ptr %s", w.constant(t), name)
	return name
}

func (w *programWriter) function(f int) {
	w.line("define internal void @f%d() %s {", f, pick(w, "", "noinline optnone"))
	t := w.dataType(3)
	x, y := w.object(t), w.object(t)
	for range 8 {
		statement := pick(w, w.compute, w.compute, w.updateScalar, w.indexLanes, w.copyPart, w.copyOut, w.loop)
		statement(pick(w, object{x, y, t}, object{y, x, t}))
	}
	w.readAll(x, t, t, "")
	w.readAll(y, t, t, "")
	w.line("  ret void\n}")
}

func (w *programWriter) readAll(name string, whole, t *ir.Type, indices string) {
	if !t.IsAggregate() {
		w.observe(t, w.value("load %s, ptr %s, align 1", t, w.value("getelementptr %s, ptr %s, i32 0%s", whole, name, indices)))
		return
	}
	for i := range t.Len() {
		w.readAll(name, whole, t.Member(i), fmt.Sprintf("%s, i32 %d", indices, i))
	}
}

// observe mixes a scalar or a vector into the hash.
func (w *programWriter) observe(t *ir.Type, v string) {
	if t.IsVector() {
		for i := range t.Len() {
			w.observe(t.Elem(), w.value("extractelement %s %s, i32 %d", t, v, i))
		}
		return
	}
	if t.IsFloat() {
		v = w.value("bitcast %s %s to i%d", t, v, t.Width())
	}
	if t.Width() < 64 {
		v = w.value("zext i%d %s to i64", t.Width(), v)
	}
	w.line("  call void @mix(i64 %s)", v)
}

func (w *programWriter) below(n uint64) string {
	return w.value("urem i32 %s, %d", w.value("call i32 @random()"), n)
}

// path chooses a way into t, as far as stop allows, and returns it with the type at its end.
func (w *programWriter) path(t *ir.Type, stop func(*ir.Type) bool) (choices []choice, end *ir.Type) {
	for t.Len() > 0 && !isPacked(t) && !stop(t) {
		i := w.rng.Uint64N(t.Len())
		c := choice{t, fmt.Sprint(i), int64(i)}
		if !t.IsStruct() && w.oneIn(2) {
			c = choice{t, w.below(t.Len()), -1}
		}
		choices, t = append(choices, c), t.Member(i)
	}
	return choices, t
}

func (w *programWriter) pathToVector(t *ir.Type) ([]choice, *ir.Type) {
	for {
		if choices, end := w.path(t, (*ir.Type).IsVector); end.IsVector() {
			return choices, end
		}
	}
}

// address computes a pointer to the end of a path as a front end or an optimizer might, perhaps with a detour on the way.
func (w *programWriter) address(o object, choices []choice) string {
	cut := w.rng.IntN(len(choices) + 1)
	pointer := w.offset(o.name, choices[:cut])
	switch w.rng.IntN(8) {
	case 0:
		slot := w.value("alloca ptr")
		w.line("  store ptr %s, ptr %s", pointer, slot)
		pointer = w.value("load ptr, ptr %s", slot)
	case 1:
		other := w.offset(o.twin, choices[:cut])
		pointer = w.value("select i1 %s, ptr %s, ptr %s", w.value("trunc i32 %s to i1", w.below(2)), pointer, other)
	case 2:
		callee := w.name("@same")
		fmt.Fprintf(&w.globals, "define ptr %s(ptr %%p) {\n  ret ptr %%p\n}\n", callee)
		pointer = w.value("call ptr %s(ptr %s)", callee, pointer)
	}
	return w.offset(pointer, choices[cut:])
}

func (w *programWriter) offset(pointer string, choices []choice) string {
	gep := func(source any, indices string) {
		if !strings.Contains(pointer+indices, "%") {
			pointer = fmt.Sprintf("getelementptr inbounds (%v, ptr %s%s)", source, pointer, indices)
		} else {
			pointer = w.value("getelementptr inbounds %v, ptr %s%s", source, pointer, indices)
		}
	}
	style, indices, bytes, sum := w.rng.IntN(4), "", int64(0), "0"
	for _, c := range choices {
		switch {
		case style == 0: // one typed address
			indices += ", i32 " + c.index
		case style == 1: // a chain of them
			gep(c.in, ", i32 0, i32 "+c.index)
		case c.in.IsStruct():
			bytes += fieldOffset(c.in, int(c.fixed))
		case c.fixed >= 0:
			bytes += c.fixed * sizeOf(c.in.Elem())
		case style == 2: // the computed steps, and then all the fixed ones as bytes
			gep(c.in.Elem(), ", i32 "+c.index)
		default: // only bytes
			sum = w.value("add i32 %s, %s", sum, w.value("mul i32 %s, %d", c.index, sizeOf(c.in.Elem())))
		}
	}
	switch {
	case indices != "":
		gep(choices[0].in, ", i32 0"+indices)
	case sum != "0":
		gep("i8", ", i32 "+w.value("add i32 %s, %d", sum, bytes))
	case bytes != 0:
		gep("i8", fmt.Sprint(", i64 ", bytes))
	}
	return pointer
}

// literal returns a random constant without its type.
func (w *programWriter) literal(t *ir.Type) string {
	return strings.TrimPrefix(w.constant(t).String(), t.String()+" ")
}

// operate returns a function of v, which is a scalar or a vector.
func (w *programWriter) operate(t *ir.Type, v string) string {
	other, lane := w.literal(t), t.Scalar()
	binary, compare, intrinsic := pick(w, "add", "mul", "xor"), "icmp ult", "umax"
	if lane.IsFloat() {
		binary, compare, intrinsic = pick(w, "fadd", "fsub"), "fcmp olt", "copysign"
	}
	switch w.rng.IntN(6) {
	case 0:
		condition := w.value("%s %s %s, %s", compare, t, v, other)
		return w.value("select %s %s, %s %s, %s %s", t.WithScalar(w.types.Int(1)), condition, t, w.literal(t), t, v)
	case 1:
		return w.value("call %s @llvm.%s(%[1]s %[3]s, %[1]s %[4]s)", t, intrinsic, v, other)
	case 2:
		if t.IsVector() {
			mask := make([]string, t.Len())
			for i := range mask {
				mask[i] = fmt.Sprint("i32 ", w.rng.Uint64N(2*t.Len()))
			}
			return w.value("shufflevector %s %s, %[1]s %[3]s, <%d x i32> <%s>", t, v, other, t.Len(), strings.Join(mask, ", "))
		}
	case 3:
		if bits := int(t.Len()) * lane.Width(); t.Len() > 1 && lane.IsInt() {
			sum := w.value("add i%d %s, 77", bits, w.value("bitcast %s %s to i%d", t, v, bits))
			return w.value("bitcast i%d %s to %s", bits, sum, t)
		}
	case 4:
		if wide := t.WithScalar(w.types.Int(64)); lane.IsInt() && t != wide {
			half := w.value("ashr %s %s, %s", wide, w.value("sext %s %s to %s", t, v, wide), strings.TrimPrefix(ir.ConstInt(wide, 1).String(), wide.String()))
			return w.value("trunc %s %s to %s", wide, half, t)
		}
	}
	return w.value("%s %s %s, %s", binary, t, v, other)
}

// update reads what is at the end of a path, and writes back a function of it.
func (w *programWriter) update(o object, choices []choice, t *ir.Type, change func(t *ir.Type, v string) string) {
	v := w.value("load %s %s, ptr %s, align 1", pick(w, "", "", "volatile"), t, w.address(o, choices))
	w.observe(t, v)
	v = change(t, v)
	w.line("  store %s %s, ptr %s, align 1", t, v, w.address(o, choices))
}

func (w *programWriter) compute(o object) {
	choices, t := w.pathToVector(o.t)
	w.update(o, choices, t, w.operate)
}

func (w *programWriter) updateScalar(o object) {
	choices, t := w.path(o.t, func(*ir.Type) bool { return false })
	w.update(o, choices, t, w.operate)
}

func (w *programWriter) indexLanes(o object) {
	choices, t := w.pathToVector(o.t)
	w.update(o, choices, t, func(t *ir.Type, v string) string {
		w.value("insertelement %s %s, %s, i32 %s", t, v, w.constant(t.Elem()), w.value("call i32 @random()")) // out of range
		changed := w.value("insertelement %s %s, %s, i32 %s", t, v, w.constant(t.Elem()), w.below(t.Len()))
		w.observe(t.Elem(), w.value("extractelement %s %s, i32 %s", t, v, w.below(t.Len())))
		return changed
	})
}

// loop carries a vector round a phi, and a pointer along the object's outermost array.
func (w *programWriter) loop(o object) {
	row, rows := o.t, uint64(1)
	if row.IsArray() {
		row, rows = row.Elem(), row.Len()
	}
	choices, t := w.pathToVector(row)
	before, head, after, id := w.name("b"), w.name("b"), w.name("b"), w.name("%loop")
	end := w.value("getelementptr i8, ptr %s, i64 %d", o.name, int64(rows)*sizeOf(row))
	w.line("  br label %%%s\n%[1]s:\n  br label %%%s\n%[2]s:", before, head)
	w.line("  %s.p = phi ptr [%s, %%%s], [%[1]s.next, %%%[4]s]", id, o.name, before, head)
	w.line("  %s.v = phi %s [%s, %%%s], [%[1]s.old, %%%[5]s]", id, t, w.literal(t), before, head)
	pointer := w.offset(id+".p", choices)
	w.line("  %s.old = load %s, ptr %s, align 1", id, t, pointer)
	w.line("  store %s %s, ptr %s, align 1", t, w.operate(t, id+".v"), pointer)
	w.line("  %s.next = getelementptr i8, ptr %[1]s.p, i64 %d", id, sizeOf(row))
	w.line("  br i1 %s, label %%%s, label %%%s\n%[2]s:", w.value("icmp eq ptr %s.next, %s", id, end), after, head)
}

func (w *programWriter) pathToPart(t *ir.Type) ([]choice, *ir.Type) {
	return w.path(t, func(*ir.Type) bool { return w.oneIn(3) })
}

func (w *programWriter) copyPart(o object) {
	choices, t := w.pathToPart(o.t)
	to, from := w.address(o, choices), w.offset(o.twin, choices)
	switch w.rng.IntN(4) {
	case 0:
		w.line("  call void @llvm.memset.p0.i32(ptr %s, i8 0, i32 %d, i1 false)", to, sizeOf(t))
	case 1:
		w.line("  store %s %s, ptr %s, align 1", t, w.value("load %s, ptr %s, align 1", t, from), to)
	default:
		w.line("  call void @llvm.memcpy.p0.p0.i32(ptr %s, ptr %s, i32 %d, i1 false)", to, from, sizeOf(t))
	}
}

// copyOut copies a part to plain bytes, which keep the old layout, and reads from those.
func (w *programWriter) copyOut(o object) {
	choices, t := w.pathToPart(o.t)
	if newLayouts(withoutVectors()).hasPackedLanes(t) {
		return
	}
	buffer := w.value("alloca [%d x i8], align 32", sizeOf(t))
	w.line("  call void @llvm.memcpy.p0.p0.i32(ptr %s, ptr %s, i32 %d, i1 false)", buffer, w.address(o, choices), sizeOf(t))
	inner, end := w.path(t, func(t *ir.Type) bool { return t.IsVector() && w.oneIn(2) })
	w.observe(end, w.value("load %s, ptr %s, align 1", end, w.offset(buffer, inner)))
}
