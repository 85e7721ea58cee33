// Package sdk is how a passhost plugin is written. A plugin is a program that
// declares its passes as plain values and hands them to [Serve]:
//
//	var fold = &sdk.FunctionPass{
//		Name: "fold-freeze",
//		Doc:  "replace freeze(freeze(x)) with freeze(x)",
//		Run: func(pass *sdk.Pass, f *ir.Function) error {
//			for in := range f.Instructions() {
//				if in.Op() == ir.Freeze && ir.AsOp(in.Operand(0), ir.Freeze) != nil {
//					in.ReplaceAllUsesWith(in.Operand(0))
//					in.Erase()
//					pass.Count("Number of freezes folded")
//				}
//			}
//			return nil
//		},
//	}
//
//	func main() { sdk.Serve(sdk.Plugin{Name: "acme", Version: "1.0.0", Passes: sdk.Passes{fold}}) }
//
// A pass knows nothing of the process boundary. It does not report whether it
// changed anything, and the host verifies whatever it returns.
package sdk

import "github.com/passhost/passhost/sdk/ir"

// A Plugin is all that one program offers to the host.
type Plugin struct {
	Name       string
	Version    string
	Passes     Passes
	CostModels []CostModel
	Targets    []TargetDefinition
}

// Passes lists the passes of a plugin.
type Passes []AnyPass

// A FunctionPass works on one function at a time.
//
// Run is called from several goroutines at once. It may edit its own function's
// body, read the rest of the module apart from other bodies, and declare
// functions with [ir.Module.Declare]. It must not keep a block, instruction or
// argument after it returns.
type FunctionPass struct {
	Name    string
	Aliases []string
	Doc     string
	Options Options
	// Required marks a pass that the code cannot do without, such as a
	// legalization. It also runs on optnone functions.
	Required bool
	Needs    Needs
	// UsesCosts lets the pass call [Pass.Cost]. The host starts a cost model only for such a pass.
	UsesCosts bool
	Run       func(*Pass, *ir.Function) error
}

// Needs says what a function must contain for a pass to have work in it: one of
// the opcodes, or one of the features. The host does not send the others, though
// the pass may still meet some. The zero Needs asks for every function.
type Needs struct {
	Opcodes  []ir.Opcode
	Features ir.Features
}

// A ModulePass works on the whole module. Bodies are fetched as it opens them,
// and its edits take effect together or, if it fails, not at all. Unless its work
// is required, it should leave alone the functions that have [ir.AttrOptNone].
type ModulePass struct {
	Name    string
	Aliases []string
	Doc     string
	Options Options
	// Required marks a pass that the code cannot do without, such as a legalization.
	Required bool
	// UsesCosts lets the pass call [Pass.Cost].
	UsesCosts bool
	Run       func(*Pass, *ir.Module) error
}
