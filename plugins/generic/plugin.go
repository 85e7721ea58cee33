// Package generic is the plugin of the passes that suit every target. Each pass
// has a file of its own, and uses only the public SDK, as a third party's would.
package generic

import (
	"github.com/passhost/passhost/plugins/generic/internal/irce"
	"github.com/passhost/passhost/plugins/generic/internal/strength"
	"github.com/passhost/passhost/sdk"
)

// Plugin is what the generic plugin offers to the host.
var Plugin = sdk.Plugin{
	Name:    "generic",
	Version: "1.0.0",
	Passes: sdk.Passes{
		dce,
		expandConstexpr,
		instnamer,
		instsimplify,
		irce.Pass,
		lcssa,
		loopSimplify,
		mem2reg,
		printCostModel,
		printDomTree,
		printLoopStructure,
		printLoops,
		printScalarEvolution,
		scalarizer,
		simplifycfg,
		strength.Pass,
	},
	CostModels: []sdk.CostModel{costModel},
}
