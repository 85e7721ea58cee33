package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// fallbackTarget lends its cost model to a target that names none.
const fallbackTarget = "generic"

// completeTarget fills in what decoding leaves out of the target that e belongs to.
func (c *Config) completeTarget(e entry) {
	name := e.path[1]
	target := c.Targets[name]
	target.Name = name
	if e.path[2] == "triples" {
		target.layer = e.origin.Layer
	}
	if !target.CostModel.IsSet() {
		target.CostModel = c.Targets[fallbackTarget].CostModel
	}
}

// Target returns the target with the most specific pattern that matches
// triple. Of two as specific, the one from the stronger layer wins.
func (c *Config) Target(triple string) (*Target, error) {
	var best *Target
	bestScore := 0
	for _, name := range slices.Sorted(maps.Keys(c.Targets)) {
		target := c.Targets[name]
		pattern, ok := mostSpecific(target.Triples, triple)
		if !ok {
			continue
		}
		if score := specificity(pattern); best == nil || cmp.Or(score-bestScore, cmp.Compare(target.layer, best.layer)) > 0 {
			best, bestScore = target, score
		}
	}
	if best == nil {
		return nil, fmt.Errorf("no target in the configuration matches the triple %q", triple)
	}
	return best, nil
}

// DataLayout returns the layout for a module of the given triple that states
// none. It is not set if the target has no layout for that triple.
func (t *Target) DataLayout(triple string) Setting {
	if pattern, ok := mostSpecific(slices.Sorted(maps.Keys(t.DataLayouts)), triple); ok {
		return t.DataLayouts[pattern]
	}
	return Setting{}
}

func mostSpecific(patterns []string, triple string) (best string, found bool) {
	for _, pattern := range patterns {
		if matches(pattern, triple) && (!found || specificity(pattern) > specificity(best)) {
			best, found = pattern, true
		}
	}
	return best, found
}

// specificity orders patterns by how many characters they spell out, and then puts an exact one first.
func specificity(pattern string) int {
	stars := strings.Count(pattern, "*")
	return 2*(len(pattern)-stars) - min(stars, 1)
}

// matches reports whether text is pattern with each * replaced by some text.
func matches(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, text, ok = strings.Cut(text, part)
		}
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}
