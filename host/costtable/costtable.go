// Package costtable lays out the report of `passhost cost`: a row for each function, with its totals under each setting.
package costtable

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// A Table holds the costs of one module under some settings. The zero Table is empty.
type Table struct {
	// Kinds are the columns; by default, every kind.
	Kinds []tti.Kind

	settings []string
	totals   []tti.Costs // for each setting
	rows     []*row
	byName   map[string]*row
}

type row struct {
	name  string
	costs map[int]tti.Costs // by setting; passes may have removed the function under some
}

// Add adds the costs under a setting, which is described in a line. Functions are matched by name.
func (t *Table) Add(setting string, functions []host.FunctionCost) {
	if t.byName == nil {
		t.byName = map[string]*row{}
	}
	var total tti.Costs
	var printer ir.Printer
	for _, f := range functions {
		name := printer.Operand(f.Function.Addr())
		if t.byName[name] == nil {
			t.byName[name] = &row{name, map[int]tti.Costs{}}
			t.rows = append(t.rows, t.byName[name])
		}
		t.byName[name].costs[len(t.settings)] = f.Total
		total = total.Plus(f.Total)
	}
	t.settings, t.totals = append(t.settings, setting), append(t.totals, total)
}

// Write writes the settings, each with a letter if there are several, and then the rows and their total.
func (t *Table) Write(w io.Writer) error {
	var text strings.Builder
	total := &row{"total", map[int]tti.Costs{}}
	for i, setting := range t.settings {
		fmt.Fprintf(&text, "%s%s\n", t.label(i), setting)
		total.costs[i] = t.totals[i]
	}
	kinds := t.Kinds
	if kinds == nil {
		kinds = []tti.Kind{tti.Throughput, tti.Latency, tti.CodeSize, tti.SizeAndLatency}
	}
	// Names come last, where long ones push no number out of sight.
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	line := func(name string, cell func(kind tti.Kind, setting int) string) {
		for _, kind := range kinds {
			for i := range t.settings {
				fmt.Fprintf(columns, "%s\t", cell(kind, i))
			}
		}
		fmt.Fprintf(columns, "  %s\n", name)
	}
	line("function", func(kind tti.Kind, setting int) string { return t.label(setting) + kind.String() })
	for _, r := range t.rows {
		line(r.name, r.cell)
	}
	line(total.name, total.cell)
	if err := columns.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(w, terminal.Safe(text.String()))
	return err
}

func (t *Table) label(setting int) string {
	if len(t.settings) == 1 {
		return ""
	}
	return fmt.Sprintf("%c: ", 'A'+setting)
}

func (r *row) cell(kind tti.Kind, setting int) string {
	costs, present := r.costs[setting]
	if !present {
		return "-"
	}
	return costs[kind].String()
}
