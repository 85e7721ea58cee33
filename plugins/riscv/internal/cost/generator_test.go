package cost_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes functions of one random instruction each.
type generator struct {
	*rand.Rand
	params []string // of the function being written
}

// A shape is the part of a type that is not its lane.
type shape struct {
	lanes    int // 0 for a scalar
	scalable bool
}

func (s shape) of(lane string) string {
	switch {
	case s.scalable:
		return fmt.Sprintf("<vscale x %d x %s>", s.lanes, lane)
	case s.lanes > 0:
		return fmt.Sprintf("<%d x %s>", s.lanes, lane)
	}
	return lane
}

var (
	intLanes   = strings.Fields("i1 i8 i8 i16 i16 i32 i32 i32 i64 i64 i64 i128 i24")
	floatLanes = strings.Fields("half half bfloat float float float double double double fp128")
	laneBits   = map[string]int{
		"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "i128": 128, "i24": 24, "fp128": 128, "half": 16, "bfloat": 16, "float": 32, "double": 64,
	}
)

// generate returns a module of count functions, with the given attributes on each.
func generate(seed uint64, count int, attrs string) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	families := []func() string{
		g.arithmetic, g.arithmetic, g.compare, g.choose, g.cast, g.cast, g.memory, g.address, g.element,
		g.shuffle, g.shuffle, g.intIntrinsic, g.floatIntrinsic, g.conversionIntrinsic, g.reduction,
		g.maskedAccess, g.laneIntrinsic, g.predicated,
	}
	var module strings.Builder
	module.WriteString("@global = external global i8\n")
	for i := range count {
		g.params = nil
		body := pick(g, families)()
		fmt.Fprintf(&module, "define void @f%d(%s) %s {\n  %s\n  ret void\n}\n", i, strings.Join(g.params, ", "), attrs, body)
	}
	return module.String()
}

func pick[T any](g *generator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g *generator) word(words string) string { return pick(g, strings.Fields(words)) }
func (g *generator) oneIn(n int) bool         { return g.IntN(n) == 0 }

func (g *generator) fixed() shape {
	return shape{lanes: pick(g, []int{1, 2, 2, 3, 4, 4, 4, 6, 8, 8, 16, 16, 32, 64, 128, 256})}
}

func (g *generator) vector() shape {
	if g.oneIn(2) {
		return shape{lanes: 1 << g.IntN(7), scalable: true}
	}
	return g.fixed()
}

func (g *generator) shape() shape {
	if g.oneIn(4) {
		return shape{}
	}
	return g.vector()
}

func (g *generator) lane() string {
	switch g.IntN(12) {
	case 0:
		return "ptr"
	case 1, 2, 3, 4:
		return pick(g, floatLanes)
	}
	return pick(g, intLanes)
}

// param returns a new parameter, with its type.
func (g *generator) param(t string) string {
	g.params = append(g.params, fmt.Sprintf("%s %%p%d", t, len(g.params)))
	return g.params[len(g.params)-1]
}

// value returns a parameter or a constant, with its type.
func (g *generator) value(s shape, lane string) string {
	t := s.of(lane)
	number := func() string {
		switch {
		case lane == "i1":
			return lane + " " + g.word("true false")
		case lane[0] == 'i':
			return lane + " " + g.word("1 2 3 7 8 -4 100")
		}
		return lane + " " + g.word("1.0 2.0 -0.5")
	}
	switch choice := g.IntN(8); {
	case lane == "ptr" || lane == "fp128" || choice > 2:
		return g.param(t)
	case choice == 0:
		return t + " poison"
	case s.lanes == 0:
		return number()
	case choice == 1 || s.scalable:
		return t + " splat (" + number() + ")"
	}
	lanes := make([]string, s.lanes)
	for i := range lanes {
		lanes[i] = number()
	}
	return t + " <" + strings.Join(lanes, ", ") + ">"
}

// pair returns the operands of a binary operator.
func (g *generator) pair(s shape, lane string) string {
	return g.value(s, lane) + "," + strings.TrimPrefix(g.value(s, lane), s.of(lane))
}

func (g *generator) binary() (op, lane string) {
	if g.oneIn(3) {
		return g.word("fadd fsub fmul fdiv frem"), pick(g, floatLanes)
	}
	return g.word("add sub mul sdiv udiv srem urem shl lshr ashr and or xor"), pick(g, intLanes)
}

func (g *generator) arithmetic() string {
	if g.oneIn(12) {
		return "%r = fneg " + g.value(g.shape(), pick(g, floatLanes))
	}
	op, lane := g.binary()
	return "%r = " + op + " " + g.pair(g.shape(), lane)
}

func (g *generator) comparison() (op, predicate, lane string) {
	if g.oneIn(2) {
		return "fcmp", g.word("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"), pick(g, floatLanes)
	}
	return "icmp", g.word("eq ne ult uge slt sge"), pick(g, intLanes)
}

func (g *generator) compare() string {
	op, predicate, lane := g.comparison()
	s := g.shape()
	text := fmt.Sprintf("%%c = %s %s %s", op, predicate, g.pair(s, lane))
	if g.oneIn(3) {
		text += fmt.Sprintf("\n  %%r = select %s %%c, %s, %s", s.of("i1"), g.value(s, lane), g.value(s, lane))
	}
	return text
}

func (g *generator) choose() string {
	s, lane := g.shape(), g.lane()
	cond := pick(g, []shape{s, {}})
	return fmt.Sprintf("%%r = select %s, %s, %s", g.param(cond.of("i1")), g.value(s, lane), g.value(s, lane))
}

// conversion returns a cast that works lane by lane.
func (g *generator) conversion() (op, from, to string) {
	for {
		from, to = g.lane(), g.lane()
		fromInt, toInt, widens := from[0] == 'i', to[0] == 'i', laneBits[from] < laneBits[to]
		switch {
		case from == "ptr" && toInt:
			return "ptrtoint", from, to
		case to == "ptr" && fromInt:
			return "inttoptr", from, to
		case from == "ptr" || to == "ptr":
		case fromInt && !toInt:
			return g.word("sitofp uitofp"), from, to
		case !fromInt && toInt:
			return g.word("fptosi fptoui"), from, to
		case laneBits[from] == laneBits[to]:
		case fromInt && widens:
			return g.word("zext sext"), from, to
		case fromInt:
			return "trunc", from, to
		case widens:
			return "fpext", from, to
		default:
			return "fptrunc", from, to
		}
	}
}

func (g *generator) cast() string {
	s := g.shape()
	op, from, to := g.conversion()
	if size := max(1, s.lanes) * laneBits[from]; g.oneIn(6) && size > 0 && to != "ptr" && size%laneBits[to] == 0 {
		result := shape{size / laneBits[to], s.scalable}
		if result.lanes == 1 && !s.scalable {
			result = shape{}
		}
		return fmt.Sprintf("%%r = bitcast %s to %s", g.param(s.of(from)), result.of(to))
	}
	if g.oneIn(4) {
		return fmt.Sprintf("%%v = load %[2]s, %[4]s\n  %%r = %[1]s %[2]s %%v to %[3]s", op, s.of(from), s.of(to), g.param("ptr"))
	}
	return fmt.Sprintf("%%r = %s %s to %s", op, g.param(s.of(from)), s.of(to))
}

func (g *generator) memory() string {
	if g.oneIn(2) {
		return fmt.Sprintf("store %s, %s", g.value(g.shape(), g.lane()), g.param("ptr"))
	}
	return fmt.Sprintf("%%r = load %s, %s", g.shape().of(g.lane()), g.param("ptr"))
}

func (g *generator) address() string {
	index := func() string {
		return pick(g, []string{g.param("i64"), "i64 0", "i64 0", "i32 1", "i64 -2", "i32 511", "i64 2048"})
	}
	base := pick(g, []string{g.param("ptr"), g.param("ptr"), g.param("ptr"), "ptr @global"})
	text := fmt.Sprintf("%%a = getelementptr %s, %s, %s", g.shape().of(g.lane()), base, index())
	if g.oneIn(2) {
		text = fmt.Sprintf("%%a = getelementptr {i32, [8 x %s]}, %s, %s, i32 1, %s", g.lane(), base, index(), index())
	}
	if g.oneIn(2) {
		text += fmt.Sprintf("\n  %%r = load %s, ptr %%a", g.shape().of("i32"))
	}
	return text
}

func (g *generator) element() string {
	s, lane := g.vector(), g.lane()
	index := pick(g, []string{g.param("i32"), "i32 0", fmt.Sprint("i32 ", g.IntN(s.lanes))})
	if g.oneIn(2) {
		return fmt.Sprintf("%%r = extractelement %s, %s", g.param(s.of(lane)), index)
	}
	return fmt.Sprintf("%%r = insertelement %s, %s, %s", g.value(s, lane), g.param(lane), index)
}

func (g *generator) shuffle() string {
	s, lane := g.fixed(), g.lane()
	if g.oneIn(8) {
		s = g.vector()
		t := s.of(lane)
		return fmt.Sprintf("%%v = insertelement %s poison, %s, i32 0\n  %%r = shufflevector %s, %[1]s poison, %[4]s zeroinitializer",
			t, g.param(lane), pick(g, []string{t + " %v", g.param(t)}), s.of("i32"))
	}
	n, k := s.lanes, g.IntN(s.lanes)
	source := pick(g, []func(int) int{
		func(int) int { return g.IntN(n) },
		func(int) int { return g.IntN(2 * n) },
		func(int) int { return k },
		func(i int) int { return i + k },
		func(i int) int { return (i + k) % n },
		func(i int) int { return n - 1 - i%n },
		func(i int) int { return i + n*g.IntN(2) },
		func(i int) int { return i/2 + i%2*n },
		func(i int) int { return i/2 + i%2*n/2 },
		func(i int) int { return 2*i + k%2 },
		func(i int) int { return i&^1 + i%2*n + k%2 },
		func(i int) int { return i / 2 },
		func(i int) int { return i % 2 },
		func(i int) int { return i + min(i/(k+1), 1)*(n-k-1) },
	})
	mask := make([]string, pick(g, []int{n, n, n, 2 * n, (n + 1) / 2}))
	holes := g.oneIn(5)
	for i := range mask {
		if mask[i] = fmt.Sprint("i32 ", source(i)%(2*n)); holes && g.oneIn(4) {
			mask[i] = "i32 poison"
		}
	}
	second := pick(g, []string{g.param(s.of(lane)), s.of(lane) + " poison"})
	return fmt.Sprintf("%%r = shufflevector %s, %s, <%d x i32> <%s>", g.param(s.of(lane)), second, len(mask), strings.Join(mask, ", "))
}

// call returns a call to an intrinsic, which the readers declare.
func call(result, name string, args ...string) string {
	text := fmt.Sprintf("call %s @llvm.%s(%s)", result, name, strings.Join(args, ", "))
	if result == "void" {
		return text
	}
	return "%r = " + text
}

func (g *generator) intIntrinsic() string {
	s, lane := g.shape(), g.word("i8 i16 i32 i32 i64 i64 i128")
	t := s.of(lane)
	x, y := g.param(t), g.value(s, lane)
	switch g.IntN(8) {
	case 0:
		return call(t, g.word("abs ctlz cttz"), x, "i1 false")
	case 1:
		return call(t, g.word("ctpop bitreverse"), x)
	case 2:
		t = s.of(g.word("i16 i32 i64"))
		return call(t, "bswap", g.param(t))
	case 3:
		return call(t, g.word("fshl fshr"), x, pick(g, []string{x, y}), g.value(s, lane))
	case 4:
		return call("{"+t+", "+s.of("i1")+"}", g.word("sadd uadd ssub usub smul umul")+".with.overflow", x, y)
	}
	return call(t, g.word("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat scmp ucmp"), x, y)
}

func (g *generator) floatIntrinsic() string {
	s, lane := g.shape(), pick(g, floatLanes)
	t := s.of(lane)
	x := g.param(t)
	switch g.IntN(8) {
	case 0:
		return call(t, g.word("fma fmuladd"), x, g.value(s, lane), g.value(s, lane))
	case 1, 2:
		return call(t, g.word("minnum maxnum minimum maximum minimumnum copysign pow"), x, g.value(s, lane))
	case 3:
		return call(t, "powi", x, g.value(shape{}, "i32"))
	}
	return call(t, g.word("sqrt fabs floor ceil trunc rint nearbyint round roundeven canonicalize sin tan exp exp10 log2"), x)
}

func (g *generator) conversionIntrinsic() string {
	s := g.shape()
	x := g.param(s.of(pick(g, floatLanes)))
	if g.oneIn(2) {
		return call(s.of(g.word("i32 i64")), g.word("lrint llrint lround"), x)
	}
	return call(s.of(g.word("i1 i8 i16 i32 i64")), g.word("fptosi.sat fptoui.sat"), x)
}

func (g *generator) reduction() string {
	s := g.vector()
	if g.oneIn(2) {
		lane := pick(g, intLanes)
		return call(lane, "vector.reduce."+g.word("add mul and or xor smin smax umin umax"), g.param(s.of(lane)))
	}
	lane := pick(g, floatLanes)
	result := pick(g, []string{"", "reassoc ", "nnan "}) + lane
	if g.oneIn(2) {
		return call(result, "vector.reduce."+g.word("fadd fmul"), g.param(lane), g.param(s.of(lane)))
	}
	return call(result, "vector.reduce."+g.word("fmin fmax fminimum fmaximum"), g.param(s.of(lane)))
}

func (g *generator) maskedAccess() string {
	s, lane := g.vector(), g.lane()
	t, mask := s.of(lane), g.value(s, "i1")
	aligned := func(t string) string { return strings.Replace(g.param(t), " %", " align "+g.word("1 8 8 8")+" %", 1) }
	switch g.IntN(8) {
	case 0, 1:
		return call(t, g.word("masked.load masked.expandload"), aligned("ptr"), mask, g.param(t))
	case 2, 3:
		return call("void", g.word("masked.store masked.compressstore"), g.param(t), aligned("ptr"), mask)
	case 4:
		return call(t, "masked.gather", aligned(s.of("ptr")), mask, g.param(t))
	case 5:
		return call("void", "masked.scatter", g.param(t), aligned(s.of("ptr")), mask)
	case 6:
		return call(t, "vp.gather", aligned(s.of("ptr")), mask, g.param("i32"))
	}
	return call(t, "experimental.vp.strided.load", aligned("ptr"), g.param("i64"), mask, g.param("i32"))
}

func (g *generator) laneIntrinsic() string {
	s, lane := g.vector(), g.lane()
	t, part := s.of(lane), shape{max(1, s.lanes/2), s.scalable && g.oneIn(2)}
	start := fmt.Sprint("i64 ", g.IntN(s.lanes/part.lanes)*part.lanes)
	switch g.IntN(7) {
	case 0:
		return call(t, "vector.reverse", g.param(t))
	case 1:
		return call(t, "vector.splice.right", g.param(t), g.param(t), "i32 1")
	case 2:
		return call(part.of(lane), "vector.extract", g.param(t), start)
	case 3:
		return call(t, "vector.insert", g.param(t), g.param(part.of(lane)), start)
	case 4:
		return call(s.of(g.word("i8 i16 i32 i64")), "stepvector")
	case 5:
		counter := g.word("i32 i64")
		return call(s.of("i1"), "get.active.lane.mask", g.param(counter), g.param(counter))
	}
	return call(g.word("i32 i64"), "experimental.cttz.elts", g.param(s.of("i1")), "i1 "+g.word("true false"))
}

func (g *generator) predicated() string {
	s := g.vector()
	vp := func(result, name string, lanes ...string) string {
		var args []string
		for _, lane := range lanes {
			args = append(args, g.param(s.of(lane)))
		}
		return call(s.of(result), "vp."+name, append(args, g.param(s.of("i1")), g.param("i32"))...)
	}
	integer, float := g.word("i8 i16 i32 i64"), pick(g, floatLanes)
	switch g.IntN(8) {
	case 0:
		op, from, to := g.conversion()
		return vp(to, op, from)
	case 1:
		op, predicate, lane := g.comparison()
		return call(s.of("i1"), "vp."+op, g.param(s.of(lane)), g.param(s.of(lane)), `metadata !"`+predicate+`"`, g.param(s.of("i1")), "i32 1")
	case 2:
		return call(s.of(integer), g.word("vp.select vp.merge"), g.param(s.of("i1")), g.value(s, integer), g.value(s, integer), "i32 1")
	case 3:
		return vp(float, g.word("fneg fabs sqrt floor ceil rint nearbyint round roundtozero"), float)
	case 4:
		return pick(g, []string{
			vp(integer, g.word("smin umax sadd.sat"), integer, integer), vp(integer, g.word("ctpop bitreverse"), integer),
			vp(integer, "fshl", integer, integer, integer), vp(float, g.word("fma fmuladd"), float, float, float),
			vp(float, g.word("minnum maximum copysign"), float, float),
		})
	case 5:
		return call(integer, "vp.reduce."+g.word("add and smax mul"), g.param(integer), g.param(s.of(integer)), g.param(s.of("i1")), "i32 1")
	}
	op, lane := g.binary()
	return vp(lane, op, lane, lane)
}
