package generic

import (
	"fmt"
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// costModel serves the targets that have no model of their own.
var costModel = sdk.CostModel{
	Name: "generic",
	Doc:  "a machine of which only the data layout is known",
	For:  func(tti.Subtarget) tti.Provider { return tti.Generic{} },
}

// printCostModel shows the cost of each instruction, in opt's words.
//
//	Cost Model: Found an estimated cost of 1 for instruction:   %y = add i32 %x, 1
//	Cost Model: Found costs of RThru:1 CodeSize:4 Lat:4 SizeLat:4 for:   %z = sdiv i32 %x, %y
var printCostModel = &sdk.FunctionPass{
	Name:      "print<cost-model>",
	Doc:       "print what the target's cost model says of each instruction",
	Options:   sdk.Options{costKind},
	Required:  true,
	UsesCosts: true,
	Run:       runPrintCostModel,
}

var costKind = &sdk.Option[string]{
	Name:    "kind",
	Doc:     "the kind of cost, which -cost-kind also sets",
	Default: "throughput",
	Choices: []string{"throughput", "latency", "code-size", "size-latency", "all"},
}

func runPrintCostModel(pass *sdk.Pass, f *ir.Function) error {
	kind, oneKind := tti.LookupKind(costKind.Get(pass))
	instructions := slices.Collect(f.Instructions())
	var printer ir.Printer
	out := pass.Output()
	fmt.Fprintf(out, "Printing analysis 'Cost Model Analysis' for function '%s':\n", f.Name())
	var line []byte
	for i, costs := range pass.Costs(instructions...) {
		line = append(line[:0], "Cost Model: "...)
		if oneKind {
			line = appendOneCost(line, costs[kind])
		} else {
			line = appendAllCosts(line, costs)
		}
		line = append(line, printer.Instruction(instructions[i])...)
		line = append(line, '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return nil
}

func appendOneCost(line []byte, cost tti.Cost) []byte {
	if !cost.IsValid() {
		return append(line, "Invalid cost for instruction:   "...)
	}
	return append(line, "Found an estimated cost of "+cost.String()+" for instruction:   "...)
}

func appendAllCosts(line []byte, costs tti.Costs) []byte {
	if first := costs[0]; costs == (tti.Costs{first, first, first, first}) {
		return append(line, "Found costs of "+first.String()+" for:   "...)
	}
	return fmt.Appendf(line, "Found costs of RThru:%v CodeSize:%v Lat:%v SizeLat:%v for:   ",
		costs[tti.Throughput], costs[tti.CodeSize], costs[tti.Latency], costs[tti.SizeAndLatency])
}
