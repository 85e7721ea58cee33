package verify_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/verify"
	"github.com/passhost/passhost/tests/llvmtest"
)

var mutants = flag.Int("mutants", 1000, "how many damaged copies of each body to verify")

// damage returns body with a word or two changed, as a faulty plugin might send it.
func damage(body *ir.Body, random *rand.Rand) *ir.Body {
	words := slices.Clone(body.Words)
	for range 1 + random.IntN(2) {
		switch word := &words[random.IntN(len(words))]; random.IntN(4) {
		case 0:
			*word ^= 1 << random.IntN(32)
		case 1:
			*word = *word&^0xff | random.Uint32N(80) // an opcode, or a nearby operand
		case 2:
			*word = random.Uint32N(uint32(len(body.Refs)))
		default:
			*word = words[random.IntN(len(words))]
		}
	}
	return &ir.Body{Refs: body.Refs, Words: words, Text: body.Text}
}

// keepAccepted adds to g's module a copy of g for each new damaged body that the verifier accepts.
func keepAccepted(t *testing.T, g *ir.Global, random *rand.Rand) (kept int) {
	seen := map[string]bool{}
	for range *mutants {
		f, err := g.OpenUntrusted(damage(g.Body(), random))
		if err != nil {
			continue
		}
		if verify.Function(f) == nil {
			body, err := f.Pack()
			if err != nil {
				t.Fatal(err)
			}
			if text := new(ir.Printer).Function(f); !seen[text] {
				seen[text] = true
				mutant := g.Module().AddGlobal(ir.GlobalFunction, fmt.Sprint("mutant", kept), g.ValueType, 0)
				mutant.Properties, mutant.Attachments = g.Properties, nil // a subprogram describes one function
				mutant.SetBody(body)
				kept++
			}
		}
		f.Discard()
	}
	return kept
}

func TestLLVMAcceptsWhatSurvivesDamage(t *testing.T) {
	opt, kept := llvmtest.Tool(t, "opt"), 0
	random := rand.New(rand.NewPCG(1, uint64(*mutants)))
	for _, r := range loadRules(t) {
		m, err := asm.Parse("rule.ll", []byte(r.valid), asm.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if m.Global("f").Body().NumInstructions() < 3 {
			continue
		}
		kept += keepAccepted(t, m.Global("f"), random)
		if result := llvmtest.Exec(t, m.String(), opt, "-disable-output"); result.Stderr != "" {
			lines := strings.SplitN(result.Stderr, "\n", 4)
			t.Errorf("%s: %s", r.name, strings.Join(lines[:min(3, len(lines))], "\n"))
		}
	}
	if kept < 100 {
		t.Errorf("only %d damaged bodies were accepted, too few to tell anything", kept)
	}
}
