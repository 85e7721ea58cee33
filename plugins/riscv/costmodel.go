package riscv

import (
	"github.com/passhost/passhost/plugins/riscv/internal/cost"
	"github.com/passhost/passhost/sdk"
)

var costModel = sdk.CostModel{
	Name: "riscv",
	Doc:  "RV32 and RV64",
	For:  cost.New,
}
