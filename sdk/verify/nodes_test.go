package verify_test

import (
	"testing"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/verify"
)

func TestAheadHidesNoFault(t *testing.T) {
	const unknownOperation = 0xfff
	for _, test := range []struct {
		name          string
		elements      []uint64
		listed, valid bool
	}{
		{"sound", nil, true, true},
		{"fault in the table", []uint64{unknownOperation}, true, false},
		{"fault beyond the table", []uint64{unknownOperation}, false, false},
	} {
		m := ir.NewModule()
		chain := []*ir.Metadata{m.Node(ir.DIExpression, nil, test.elements)}
		for i := range 3000 { // several batches
			chain = append(chain, m.Tuple(chain[i]))
		}
		root := chain[len(chain)-1]
		m.NamedMetadata = []ir.NamedMetadata{{Name: "root", Nodes: []*ir.Metadata{root}}}
		if !test.listed {
			chain[0] = nil
		}
		verify.Ahead(m, chain)
		if spared, err := ir.Verified(root), verify.Module(m); spared != test.valid || (err == nil) != test.valid {
			t.Errorf("%s: checked ahead is %v, and the error is %v", test.name, spared, err)
		}
	}
}
