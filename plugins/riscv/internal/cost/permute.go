package cost

import (
	"fmt"
	"maps"
	"slices"

	"github.com/passhost/passhost/sdk/tti"
)

// permute prices a permutation of a fixed vector in vector registers. It fails if the lanes must be moved one by one.
func (p pricer) permute(s shuffle) (tti.Cost, bool) {
	parts, legal := p.legalize(s.source)
	if s.shape == permuteOne && len(s.mask) >= 2 {
		if cost, ok := p.regularPermutation(s); ok {
			return cost, true
		}
	}
	if parts > 1 {
		if len(s.mask) == 0 || legal.bits != s.source.bits || s.source.pointer {
			return 0, false
		}
		cost, _ := p.piecewise(s, legal)
		return cost, true
	}
	laneMask := p.constantPoolLoad(s.source.of(i1))
	if slides, ok := slidesOf(s.mask, s.source.lanes); ok && len(s.mask) > 2 {
		moving := tti.Cost(len(slices.DeleteFunc(slices.Clone(slides), func(s slide) bool { return s.distance == 0 })))
		if len(slides) < 2 {
			return p.vectorCost(legal, lanewise).Times(moving), true
		}
		// The second slide is masked; if neither moves, it is a vmerge.
		return p.vectorCost(legal, lanewise).Times(max(1, moving)).Plus(laneMask), true
	}
	if legal.bits == 8 && legal.lanes > 256 {
		return 0, false // bytes cannot index so many lanes
	}
	indices := legal.ofInt(legal.bits)
	if indices.bits > p.xlen {
		indices.bits = 16 // vrgatherei16
	}
	oneSource := p.constantPoolLoad(indices).Plus(p.vectorCost(legal, gather))
	if s.shape == permuteOne {
		return oneSource, true
	}
	return oneSource.Times(2).Plus(laneMask), true
}

// regularPermutation prices the permutations of one operand that need no vector of indices.
func (p pricer) regularPermutation(s shuffle) (tti.Cost, bool) {
	parts, legal := p.legalize(s.source)
	if legal.bits < p.elen { // a pair of lanes can be seen as one
		if isInterleave(s.mask) {
			return parts.Times(tti.Cost(2 * p.passes(legal))), true // vwaddu, vwmaccu
		}
		if isDeinterleave(s.mask) {
			return p.eachPart(s.source, lanewise), true // vnsrl
		}
	}
	length, ok := repeatedPrefix(s.mask)
	if !ok || legal.bits == 1 {
		return 0, false
	}
	total := tti.Free
	for ; length < len(s.mask); length *= 2 { // each doubling is a copy and a vslideup
		doubled := s.source.withLanes(2 * length)
		parts, legal := p.legalize(doubled)
		total = total.Plus(parts.Times(tti.Cost(p.passes(legal))), p.eachPart(doubled, lanewise))
	}
	return total, true
}

// byRegister prices a shuffle of a group as shuffles of single registers, if their size is known and few are needed.
func (p pricer) byRegister(s shuffle) (tti.Cost, bool) {
	if s.shape == insertRun {
		s.source = s.into
	}
	_, legal := p.legalize(s.source)
	if !p.exact || legal.bits == 1 || legal.bits != s.source.bits || s.source.pointer {
		return 0, false
	}
	register := legal.withLanes(p.minVLen / legal.bits)
	if len(s.mask) <= register.lanes || s.source.lanes <= register.lanes {
		return 0, false
	}
	cost, reads := p.piecewise(s, register)
	return cost, reads <= max(3, ceilDiv(max(len(s.mask), s.source.lanes), register.lanes))
}

// piecewise prices a shuffle that builds each piece of its result from the
// pieces of the operands that it draws on. It also counts the pieces that are read.
func (p pricer) piecewise(s shuffle, piece valueType) (total tti.Cost, reads int) {
	width := piece.lanes
	mask := padded(s.mask, width*ceilDiv(max(len(s.mask), s.source.lanes), width))
	done := map[string]bool{}
	for result := range slices.Chunk(mask, width) {
		bySource := map[int]tti.Mask{}
		for i, lane := range result {
			if isLane(lane) {
				if bySource[lane/width] == nil {
					bySource[lane/width] = poisonMask(width)
				}
				bySource[lane/width][i] = lane % width
			}
		}
		var inputs []tti.Mask
		for _, source := range slices.Sorted(maps.Keys(bySource)) {
			inputs = append(inputs, bySource[source])
		}
		if len(inputs) > 1 {
			total, reads = total.Plus(p.combine(inputs, piece)), reads+2*(len(inputs)-1)
		} else if key := fmt.Sprint(result); len(inputs) == 1 && !inputs[0].IsIdentity(width) && !done[key] {
			done[key] = true
			total, reads = total.Plus(p.shuffle(shuffle{shape: permuteOne, source: piece, mask: inputs[0]})), reads+1
		}
	}
	return total, reads
}

// combine prices the two-source shuffles that gather the lanes that each mask selects, pair by pair.
func (p pricer) combine(inputs []tti.Mask, piece valueType) tti.Cost {
	total := tti.Free
	merge := func(into, from tti.Mask) {
		for i, lane := range from {
			if isLane(lane) {
				into[i] = piece.lanes + lane
			}
		}
		total = total.Plus(p.shuffle(shuffle{shape: permuteTwo, source: piece, into: piece, mask: into}))
		for i, lane := range into {
			if isLane(lane) {
				into[i] = i
			}
		}
	}
	for len(inputs) > 1 {
		var merged []tti.Mask
		for pair := range slices.Chunk(inputs, 2) {
			if len(pair) == 2 {
				merge(pair[0], pair[1])
				merged = append(merged, pair[0])
			} else {
				merge(merged[len(merged)-1], pair[0])
			}
		}
		inputs = merged
	}
	return total
}
