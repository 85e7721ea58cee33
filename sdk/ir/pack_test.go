package ir_test

import (
	"slices"
	"testing"

	"github.com/passhost/passhost/sdk/ir"
)

func TestUntrustedBodyIsKeptOnlyIfTidy(t *testing.T) {
	m := readText(t, "define void @f(<2 x i8> %v) {\nentry:\n  br label %loop\nloop:\n  br label %loop\n}")
	g := m.Global("f")
	packed := g.Body()
	for name, test := range map[string]struct {
		body ir.Body
		kept bool
	}{
		"as packed":     {ir.Body{Refs: packed.Refs, Words: packed.Words, Text: packed.Text}, true},
		"unused entity": {ir.Body{Refs: append(slices.Clip(packed.Refs), m.Tuple()), Words: packed.Words, Text: packed.Text}, false},
		"unused text":   {ir.Body{Refs: packed.Refs, Words: packed.Words, Text: packed.Text + "more"}, false},
	} {
		f, err := g.OpenUntrusted(&test.body)
		if err != nil {
			t.Fatal(err)
		}
		body, err := f.Pack()
		if f.Discard(); err != nil {
			t.Fatal(err)
		}
		if kept := &body.Words[0] == &packed.Words[0]; kept != test.kept {
			t.Errorf("%s: the words are kept: %v, want %v", name, kept, test.kept)
		}
		if !slices.Equal(body.Refs, packed.Refs) || !slices.Equal(body.Words, packed.Words) || body.Text != packed.Text {
			t.Errorf("%s: got %v, want %v", name, body, packed)
		}
		if !body.Has(ir.HasCycle) || !body.Has(ir.HasVector) || !body.HasOpcode(ir.Br) || body.HasOpcode(ir.Ret) {
			t.Errorf("%s: the features and opcodes were not worked out anew", name)
		}
	}
}

func TestUntrustedBodyCannotKeepClashingNames(t *testing.T) {
	g := readText(t, "define void @f(i8 %a, i8 %b) {\n  ret void\n}").Global("f")
	f, err := g.OpenUntrusted(&ir.Body{Refs: g.Body().Refs, Words: g.Body().Words, Text: "aa"})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Discard()
	if body, err := f.Pack(); err != nil || body.Text != "aa1" {
		t.Errorf("got %v, %v; want the names a and a1", body, err)
	}
}
