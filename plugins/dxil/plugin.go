// Package dxil is the plugin for DirectX's intermediate language, which has no vectors
// in memory and no nested arrays. Its passes legalize what clang emits for HLSL.
package dxil

import "github.com/passhost/passhost/sdk"

// Plugin is what the dxil plugin offers to the host.
var Plugin = sdk.Plugin{
	Name:       "dxil",
	Version:    "1.0.0",
	Passes:     sdk.Passes{dataScalarization, flattenArrays, verify},
	CostModels: []sdk.CostModel{costModel},
}
