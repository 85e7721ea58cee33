package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxSuggested is the length of the longest name that is worth comparing.
const maxSuggested = 100

// DidYouMean returns the end of an error message about an unknown name, such
// as `; did you mean "mem2reg"?`, or "" if none of the known names is near it.
func DidYouMean(name string, known []string) string {
	if len(name) > maxSuggested {
		return ""
	}
	nearest, limit := "", max(2, len(name)/3)
	for _, candidate := range slices.Sorted(slices.Values(known)) {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if len(name) > 3 && strings.Contains(candidate, name) {
			distance = min(distance, 2)
		}
		if distance <= limit && distance < len(name) {
			nearest, limit = candidate, distance-1
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}
