package generic

import (
	"fmt"
	"sync"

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

// listings holds buffers, so that a function's text is copied once, at its final size.
var listings = sync.Pool{New: func() any { return new([]byte) }}

func runPrintCostModel(pass *sdk.Pass, f *ir.Function) error {
	kind, oneKind := tti.LookupKind(costKind.Get(pass))
	costs := pass.FunctionCosts(f)
	buffer := listings.Get().(*[]byte)
	defer listings.Put(buffer)

	var printer ir.Printer
	text := fmt.Appendf((*buffer)[:0], "Printing analysis 'Cost Model Analysis' for function '%s':\n", f.Name())
	for in := range f.Instructions() {
		text = append(text, "Cost Model: "...)
		if oneKind {
			text = appendOneCost(text, costs[0][kind])
		} else {
			text = appendAllCosts(text, costs[0])
		}
		text, costs = append(printer.AppendInstruction(text, in), '\n'), costs[1:]
	}
	*buffer = text
	_, err := pass.Output().Write(text)
	return err
}

func appendOneCost(text []byte, cost tti.Cost) []byte {
	if !cost.IsValid() {
		return appendWords(text, "Invalid cost for instruction:   ")
	}
	return appendWords(text, "Found an estimated cost of ", cost.String(), " for instruction:   ")
}

func appendAllCosts(text []byte, costs tti.Costs) []byte {
	if first := costs[0]; costs == (tti.Costs{first, first, first, first}) {
		return appendWords(text, "Found costs of ", first.String(), " for:   ")
	}
	return appendWords(text, "Found costs of RThru:", costs[tti.Throughput].String(), " CodeSize:", costs[tti.CodeSize].String(),
		" Lat:", costs[tti.Latency].String(), " SizeLat:", costs[tti.SizeAndLatency].String(), " for:   ")
}

func appendWords(text []byte, words ...string) []byte {
	for _, word := range words {
		text = append(text, word...)
	}
	return text
}
