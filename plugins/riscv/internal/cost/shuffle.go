package cost

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// A shuffleShape is a kind of shuffle that has a lowering of its own.
type shuffleShape uint8

const (
	permuteOne shuffleShape = iota // any lanes of one operand
	permuteTwo                     // any lanes of two
	transpose
	broadcast
	reverse
	blend
	splice
	extractRun
	insertRun
)

// A shuffle is a rearrangement of lanes. Intrinsics and expansions give a shape and no mask.
type shuffle struct {
	shape      shuffleShape
	source     valueType
	mask       tti.Mask
	run        valueType // what is extracted or inserted
	start      int       // where
	into       valueType // the result of an insertion
	fromScalar bool      // the source was just made by an insertelement
}

// Shuffle implements [tti.Provider].
func (m *Model) Shuffle(c tti.Context, q *tti.Query) tti.Cost {
	p := m.pricer(c)
	s := shuffle{
		source: p.typeOf(q.Operands[0].Type), into: p.typeOf(q.Type), mask: q.Mask,
		fromScalar: q.Operands[0].Origin == tti.FromInsert,
	}
	mask, n := s.mask, s.source.lanes
	switch {
	case m.Generic.Shuffle(c, q) == tti.Free:
		return tti.Free
	case s.source.scalable && len(mask) == n:
		s.shape = broadcast
	case len(mask) != n:
		return p.resizingShuffle(s, q.Operands[1].Origin == tti.FromUndef)
	case isReverse(mask, n):
		s.shape = reverse
	case isTranspose(mask, n):
		s.shape = transpose
	case isSingleSource(mask, n):
		s.shape = permuteOne
	case !s.asInsertion():
		s.shape = permuteTwo
	}
	return p.shuffle(s)
}

// asInsertion makes s an insertion, if its mask is one.
func (s *shuffle) asInsertion() bool {
	start, count, ok := insertedRun(s.mask, s.source.lanes)
	if ok {
		s.shape, s.start, s.run = insertRun, start, s.source.withLanes(count)
	}
	return ok
}

// resizingShuffle prices a shufflevector whose result is longer or shorter than its operands.
func (p pricer) resizingShuffle(s shuffle, unary bool) tti.Cost {
	mask, n := s.mask, s.source.lanes
	if !s.source.scalable {
		if start, ok := mask.Extracts(n); ok {
			s.shape, s.start, s.run = extractRun, start, s.into
			return p.shuffle(s)
		}
		if s.asInsertion() {
			return p.shuffle(s)
		}
		if isReplication(mask, n) {
			return p.replicate(s)
		}
	}

	// The shuffle is done at the greater of the two lengths.
	if s.shape = permuteTwo; unary {
		s.shape = permuteOne
	}
	if len(mask) < n {
		s.mask, s.run, s.into = padded(mask, n), s.into, s.source
		cut := shuffle{shape: extractRun, source: s.source, run: s.run, mask: make(tti.Mask, len(mask))}
		for i := range cut.mask {
			cut.mask[i] = i
		}
		return p.shuffle(s).Plus(p.shuffle(cut))
	}
	s.source, s.mask = s.into, slices.Clone(mask)
	for i, lane := range mask {
		if lane >= n {
			s.mask[i] += len(mask) - n
		}
	}
	return p.shuffle(s)
}

// replicate prices a shuffle that repeats each lane, by way of scalar registers.
func (p pricer) replicate(s shuffle) tti.Cost {
	extracts, previous := tti.Free, -1
	for _, lane := range s.mask {
		if lane > previous {
			extracts, previous = extracts.Plus(p.moveLane(ir.ExtractElement, s.source, lane)), lane
		}
	}
	return extracts.Plus(p.build(s.into, func(t valueType) tti.Cost {
		inserts := tti.Free
		for i, lane := range s.mask {
			if isLane(lane) {
				inserts = inserts.Plus(p.moveLane(ir.InsertElement, t, i))
			}
		}
		return inserts
	}))
}

// refine gives a permutation a more special shape, if its mask has one.
func (s *shuffle) refine() {
	mask, n := s.mask, s.source.lanes
	if _, second := sources(mask, n); s.shape == permuteTwo && !second && len(mask) > 0 {
		s.shape = permuteOne
	}
	start, count, inserts := insertedRun(mask, n)
	inserts = inserts && len(mask) > 2
	switch {
	case len(mask) == 0:
	case s.shape == permuteOne && isReverse(mask, n):
		s.shape = reverse
	case s.shape == permuteOne && isSplat(mask, n):
		s.shape = broadcast
	case s.shape != permuteTwo:
	case inserts && start+count <= n:
		s.asInsertion()
	case isBlend(mask, n):
		s.shape = blend
	case isTranspose(mask, n):
		s.shape = transpose
	case isSplice(mask, n):
		s.shape = splice
	}
}

func (p pricer) shuffle(s shuffle) tti.Cost {
	s.refine()
	parts, legal := p.legalize(s.source)
	if legal.isFixed() {
		if cost, ok := p.byRegister(s); ok {
			return cost
		}
		if s.shape <= transpose {
			if cost, ok := p.permute(s); ok {
				return cost
			}
		}
	}
	switch s.shape {
	case extractRun:
		if s.start == 0 || p.isWholeRegister(s.run, s.start) {
			return tti.Free
		}
		return p.eachPart(s.source, lanewise)
	case insertRun:
		return p.eachPart(s.into, lanewise)
	case splice:
		return p.eachPart(s.source, lanewise, lanewise)
	case blend:
		return p.eachPart(s.source, single, lanewise).Plus(parts) // li and vmv.s.x make the mask for vmerge
	case broadcast:
		return p.broadcast(s)
	case reverse:
		return p.reverse(s.source)
	}
	return p.repack(s.source)
}

// isWholeRegister reports whether a run of lanes is known to start a register and to stay within it.
func (m *Model) isWholeRegister(run valueType, start int) bool {
	_, legal := m.legalize(run)
	return m.exact && legal.isFixed() && legal.bits*start%m.minVLen == 0 && legal.size() <= m.minVLen
}

func (p pricer) broadcast(s shuffle) tti.Cost {
	parts, legal := p.legalize(s.source)
	switch {
	case legal.bits != 1:
		return p.eachPart(s.source, lanewise)
	case s.fromScalar: // andi, vmv.v.x, vmsne
		return p.eachPart(s.source, lanewise, lanewise).Plus(parts)
	}
	// The bit is first fetched with vmv.v.i, vmerge and vmv.x.s.
	return p.eachPart(s.source, lanewise, lanewise, single, lanewise, lanewise).Plus(parts)
}

func (p pricer) reverse(t valueType) tti.Cost {
	const lastLaneCost = 3 // csrr, srli and addi find the last lane of a scalable vector
	parts, legal := p.legalize(t)
	switch {
	case !legal.isVector() || !parts.IsValid():
		return tti.Invalid
	case t.isMask():
		bytes := t.ofInt(8)
		return p.cast(ir.ZExt, bytes, t).Plus(p.reverse(bytes), p.cast(ir.Trunc, t, bytes))
	}
	register := p.container(legal)
	lmul := register.size() / blockBits
	if lmul <= 1 {
		lastLane := tti.Free
		if legal.scalable {
			lastLane = lastLaneCost
		} else if !fitsSigned(int64(legal.lanes-1), 5) {
			lastLane = tti.Basic
		}
		return parts.Times(lastLane + p.vectorCost(legal, lanewise, lanewise, gather)) // vid, vrsub, vrgather
	}
	// A group is reversed register by register, with one vector of indices; a fixed one is then slid into place.
	register.lanes /= lmul
	perPart := p.vectorCost(register, gather).Times(tti.Cost(lmul))
	if legal.isFixed() {
		perPart += p.vectorCost(legal, lanewise)
	}
	return parts.Times(perPart).Plus(lastLaneCost, p.vectorCost(register, lanewise, lanewise))
}
