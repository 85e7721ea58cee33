package riscv

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/tti"
)

var costModel = sdk.CostModel{
	Name: "riscv",
	Doc:  "RV32 and RV64",
	For:  func(tti.Subtarget) tti.Provider { return tti.Generic{} },
}
