// Package riscv is the plugin that knows RV32 and RV64: what their instructions cost, and their machine passes.
package riscv

import (
	"github.com/passhost/passhost/plugins/riscv/internal/copyelim"
	"github.com/passhost/passhost/sdk"
)

// Plugin is the riscv plugin.
var Plugin = sdk.Plugin{
	Name:       "riscv",
	Version:    "1.0.0",
	Passes:     sdk.Passes{copyelim.Pass},
	CostModels: []sdk.CostModel{costModel},
}
