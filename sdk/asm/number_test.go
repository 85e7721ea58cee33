package asm

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/passhost/passhost/sdk/ir"
)

func TestNarrowAgreesWithTheProcessor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		single := random.Uint32() >> random.UintN(16) // often subnormal
		value := float64(math.Float32frombits(single))
		if math.IsNaN(value) {
			continue
		}
		if got, exact := narrow(math.Float64bits(value), ir.FloatType); !exact || got != uint64(single) {
			t.Fatalf("%g: got %#x, %v, want %#x", value, got, exact, single)
		}
		if _, exact := narrow(math.Float64bits(value)+1, ir.FloatType); exact {
			t.Fatalf("the double after %g is exact", value)
		}
	}
}
