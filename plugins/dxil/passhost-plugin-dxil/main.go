// Passhost-plugin-dxil is the dxil plugin as a program of its own, which loads like any third party's.
package main

import (
	"github.com/passhost/passhost/plugins/dxil"
	"github.com/passhost/passhost/sdk"
)

func main() { sdk.Serve(dxil.Plugin) }
