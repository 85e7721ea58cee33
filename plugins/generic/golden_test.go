package generic

import (
	"path/filepath"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/passtest"
)

func TestGolden(t *testing.T) {
	for _, pass := range []*sdk.FunctionPass{dce, expandConstexpr, instnamer, instsimplify, mem2reg, scalarizer, simplifycfg} {
		t.Run(pass.Name, func(t *testing.T) { passtest.Golden(t, filepath.Join("testdata", pass.Name), pass) })
	}
}
