// Passhost-plugin-riscv is the riscv plugin as a program of its own, which loads like any third party's.
package main

import (
	"github.com/passhost/passhost/plugins/riscv"
	"github.com/passhost/passhost/sdk"
)

func main() { sdk.Serve(riscv.Plugin) }
