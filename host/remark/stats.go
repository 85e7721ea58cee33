package remark

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Counter is one thing that a pass counts.
type Counter struct{ Pass, Name string }

// Count adds n to a counter.
func (r *Reporter) Count(counter Counter, n int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.counters == nil {
		r.counters = map[Counter]int64{}
	}
	r.counters[counter] += n
}

// Counters returns the totals so far.
func (r *Reporter) Counters() map[Counter]int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.counters)
}

// ShowStats shows the counters that are not zero, as opt -stats does.
func (r *Reporter) ShowStats() {
	totals := r.Counters()
	maps.DeleteFunc(totals, func(_ Counter, n int64) bool { return n == 0 })
	valueWidth, passWidth := 0, 0
	for counter, n := range totals {
		valueWidth, passWidth = max(valueWidth, len(strconv.FormatInt(n, 10))), max(passWidth, len(counter.Pass))
	}
	var table strings.Builder
	table.WriteString(Heading("... Statistics Collected ...") + "\n")
	for _, counter := range slices.SortedFunc(maps.Keys(totals), func(a, b Counter) int {
		return cmp.Or(cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.Name, b.Name))
	}) {
		fmt.Fprintf(&table, "%*d %-*s - %s\n", valueWidth, totals[counter], passWidth, counter.Pass, counter.Name)
	}
	r.Show(table.String() + "\n")
}

// Heading returns a title between two rules, as opt puts over its tables.
func Heading(title string) string {
	rule := "===" + strings.Repeat("-", 73) + "===\n"
	return rule + strings.Repeat(" ", (80-len(title))/2) + title + "\n" + rule
}
