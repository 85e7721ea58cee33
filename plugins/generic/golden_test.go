package generic

import (
	"path/filepath"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/passtest"
)

func TestPrinters(t *testing.T) {
	passtest.Golden(t, "testdata/print", printLoops, printDomTree, printScalarEvolution, printLoopStructure)
}

func TestGolden(t *testing.T) {
	for _, pass := range []*sdk.FunctionPass{dce, expandConstexpr, instnamer, instsimplify, lcssa, loopSimplify, mem2reg, scalarizer, simplifycfg} {
		t.Run(pass.Name, func(t *testing.T) { passtest.Golden(t, filepath.Join("testdata", pass.Name), pass) })
	}
}
