// This program is an example of a whole target: Tiny, an imaginary 32-bit
// microcontroller with a slow multiplier and no divider. It brings a legalizing
// pass, a cost model and a default pipeline, and the host needs no change for it.
//
//	go build
//	passhost -load-pass-plugin=./passhost-plugin-tiny -S testdata/scale.ll
package main

import "github.com/passhost/passhost/sdk"

// The pipeline mixes bundled passes with the plugin's own. strength-reduce comes
// first, so that only the divisions that it cannot improve become calls.
var target = sdk.TargetDefinition{
	Name:       "tiny",
	Triples:    []string{"tiny-*"},
	Pipeline:   "mem2reg,required(scalarizer),strength-reduce,tiny-legalize,dce",
	CostModel:  costModel.Name,
	DataLayout: "e-p:32:32-i64:32-n32-S32",
}

func main() {
	sdk.Serve(sdk.Plugin{
		Name:       "tiny",
		Version:    "1.0.0",
		Passes:     sdk.Passes{legalize},
		CostModels: []sdk.CostModel{costModel},
		Targets:    []sdk.TargetDefinition{target},
	})
}
