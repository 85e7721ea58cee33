package cost

import (
	"slices"

	"github.com/passhost/passhost/sdk/tti"
)

// The functions here recognize the shapes of shuffle masks. Each takes n, the number of lanes in a source.

// sources reports which of the two operands a mask reads.
func sources(m tti.Mask, n int) (first, second bool) {
	for _, lane := range m {
		first = first || lane >= 0 && lane < n
		second = second || lane >= n
	}
	return first, second
}

func isSingleSource(m tti.Mask, n int) bool {
	first, second := sources(m, n)
	return first != second
}

// followsOneSource reports whether m reads one operand only, and its lane i is lane source(i) of that.
func followsOneSource(m tti.Mask, n int, source func(i int) int) bool {
	for i, lane := range m {
		if lane >= 0 && lane%n != source(i) {
			return false
		}
	}
	return isSingleSource(m, n)
}

func isReverse(m tti.Mask, n int) bool {
	return len(m) == n && n >= 2 && followsOneSource(m, n, func(i int) int { return n - 1 - i })
}

// isSplat reports whether m copies one lane to several, or lane 0 to any.
func isSplat(m tti.Mask, n int) bool {
	first := slices.IndexFunc(m, isLane)
	if first < 0 || !m.Follows(func(int) int { return m[first] }) {
		return false
	}
	return len(m) == n && m[first]%n == 0 || slices.ContainsFunc(m[first+1:], isLane)
}

func isLane(lane int) bool { return lane >= 0 }

// isSplice reports whether m takes the end of the first operand and then the start of the second.
func isSplice(m tti.Mask, n int) bool {
	start, ok := m.Run()
	return ok && len(m) == n && start < n
}

// isBlend reports whether every lane stays in its place, from either operand.
func isBlend(m tti.Mask, n int) bool {
	for i, lane := range m {
		if lane >= 0 && lane%n != i {
			return false
		}
	}
	return len(m) == n && !isSingleSource(m, n)
}

// isTranspose reports whether m takes the even lanes, or the odd lanes, of both operands by turns.
func isTranspose(m tti.Mask, n int) bool {
	if len(m) != n || n < 2 || !isPowerOf2(n) || m[0] > 1 || slices.Contains(m, -1) {
		return false
	}
	return m.Follows(func(i int) int { return m[0] + i&^1 + i%2*n })
}

// insertedRun returns the lanes in which m has the start of one operand, if all others are the other operand's own.
func insertedRun(m tti.Mask, n int) (start, count int, ok bool) {
	if first, second := sources(m, n); len(m) < n || !first || !second {
		return 0, 0, false
	}
	for _, inserted := range [...]int{1, 0} {
		start, end, inPlace := -1, 0, true
		for i, lane := range m {
			switch {
			case lane < 0:
			case lane/n != inserted:
				inPlace = inPlace && lane%n == i
			case start < 0:
				start, end = i, i+1
			default:
				end = i + 1
			}
		}
		if inPlace && m[start:end].Follows(func(i int) int { return inserted*n + i }) {
			return start, end - start, true
		}
	}
	return 0, 0, false
}

// isReplication reports whether m repeats each lane of the first operand the same number of times.
func isReplication(m tti.Mask, n int) bool {
	return len(m)%n == 0 && m.Follows(func(i int) int { return i / (len(m) / n) })
}

// isInterleave reports whether the even lanes of m are one run of its source, and the odd lanes another.
func isInterleave(m tti.Mask) bool {
	length := len(m) / 2
	if len(m)%2 != 0 || !isPowerOf2(length) {
		return false
	}
	field := make(tti.Mask, length)
	for parity := range 2 {
		for i := range field {
			field[i] = m[2*i+parity]
		}
		start, ok := field.Run()
		if !ok && !field.IsPoison() || start+length > len(m) {
			return false
		}
	}
	return true
}

// isDeinterleave reports whether m takes every second lane.
func isDeinterleave(m tti.Mask) bool {
	return m[0] <= 1 && !slices.Contains(m, -1) && m.Follows(func(i int) int { return m[0] + 2*i })
}

// repeatedPrefix returns the length of the start of the source that m repeats to fill the result.
func repeatedPrefix(m tti.Mask) (int, bool) {
	length := 0
	for length < len(m) && m[length] == length {
		length++
	}
	if length == 0 || length == len(m) || !isPowerOf2(len(m)) || len(m)%length != 0 || slices.Contains(m, -1) {
		return 0, false
	}
	return length, m.Follows(func(i int) int { return i % length })
}

// A slide moves the lanes of one operand up by a distance.
type slide struct{ operand, distance int }

// slidesOf returns the slides from which m takes its lanes, if there are at most two.
func slidesOf(m tti.Mask, n int) ([]slide, bool) {
	var slides []slide
	for i, lane := range m {
		if s := (slide{lane / n, i - lane%n}); lane >= 0 && !slices.Contains(slides, s) {
			if slides = append(slides, s); len(slides) > 2 {
				return nil, false
			}
		}
	}
	return slides, true
}

func poisonMask(lanes int) tti.Mask { return slices.Repeat(tti.Mask{-1}, lanes) }

// padded returns m with poison lanes added up to the given length.
func padded(m tti.Mask, lanes int) tti.Mask {
	return slices.Concat(m, poisonMask(max(0, lanes-len(m))))
}
