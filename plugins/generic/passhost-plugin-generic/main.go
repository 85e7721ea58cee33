// Passhost-plugin-generic is the generic plugin as a program of its own, which loads like any third party's.
package main

import (
	"github.com/passhost/passhost/plugins/generic"
	"github.com/passhost/passhost/sdk"
)

func main() { sdk.Serve(generic.Plugin) }
