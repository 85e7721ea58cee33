package cost

import (
	"math/bits"
	"strings"

	"github.com/passhost/passhost/sdk/tti"
)

// features is a set of the extensions and tuning features that bear on cost.
type features uint64

const (
	extM features = 1 << iota
	extF
	extD
	extV
	zmmul
	zca
	zba
	zbb
	zbs
	zbkb
	zfa
	zfh
	zfhmin
	zfbfmin
	zfinx
	zdinx
	zhinx
	zhinxmin
	zve32x
	zve32f
	zve64x
	zve64f
	zve64d
	zvfh
	zvfhmin
	zvfbfmin
	zvbb
	zvkb
	laneMoves          // a vendor's instructions that move one of the first 32 lanes to or from a scalar register
	halfDatapath       // the vector unit is half as wide as a register
	logGather          // vrgather.vv takes time LMUL log LMUL, not LMUL squared
	unalignedVectors   // vector accesses need not be aligned to their lanes
	shortForwardBranch // a branch over one instruction is fused with it
	moveFusion         // a branch over c.mv is fused with it
	addressFusion      // auipc is fused with the addi after it

	// The extensions from Zvl32b to Zvl65536b take one bit each, from here on.
	zvl32b
	zvl64b
	zvl128b
	zvl256b
	zvl512b
	zvl1024b
	zvl2048b
	zvl4096b
	zvl8192b
	zvl16384b
	zvl32768b
	zvl65536b
)

const maxVLen = 65536

// A featureRow is one name that -mattr takes. It has a bit of its own only if
// cost depends on it, and comes after all that it implies.
type featureRow struct {
	name         string
	bit, implies features
}

const (
	gc    = extM | extD | zca
	extB  = zba | zbb | zbs
	rva22 = gc | extB | zfhmin
	rvb23 = gc | extB | zfa
	rva23 = rva22 | rvb23 | extV | zvbb | zvfhmin
)

var featureRows = [...]featureRow{
	{"zmmul", zmmul, 0},
	{"m", extM, zmmul},
	{"f", extF, 0},
	{"d", extD, extF},
	{"q", 0, extD},
	{"zca", zca, 0},
	{"c", 0, zca},
	{"zcb", 0, zca},
	{"zce", 0, zca},
	{"zcmp", 0, zca},
	{"zcf", 0, zca | extF},
	{"zcd", 0, zca | extD},
	{"zba", zba, 0},
	{"zbb", zbb, 0},
	{"zbs", zbs, 0},
	{"b", 0, extB},
	{"zbkb", zbkb, 0},
	{"zk", 0, zbkb},
	{"zkn", 0, zbkb},
	{"zks", 0, zbkb},
	{"zfa", zfa, extF},
	{"zfhmin", zfhmin, extF},
	{"zfh", zfh, zfhmin},
	{"zfbfmin", zfbfmin, extF},
	{"zfinx", zfinx, 0},
	{"zdinx", zdinx, zfinx},
	{"zhinxmin", zhinxmin, zfinx},
	{"zhinx", zhinx, zhinxmin},
	{"zvl32b", zvl32b, 0},
	{"zvl64b", zvl64b, zvl32b},
	{"zvl128b", zvl128b, zvl64b},
	{"zvl256b", zvl256b, zvl128b},
	{"zvl512b", zvl512b, zvl256b},
	{"zvl1024b", zvl1024b, zvl512b},
	{"zvl2048b", zvl2048b, zvl1024b},
	{"zvl4096b", zvl4096b, zvl2048b},
	{"zvl8192b", zvl8192b, zvl4096b},
	{"zvl16384b", zvl16384b, zvl8192b},
	{"zvl32768b", zvl32768b, zvl16384b},
	{"zvl65536b", zvl65536b, zvl32768b},
	{"zve32x", zve32x, zvl32b},
	{"zve32f", zve32f, zve32x | extF},
	{"zve64x", zve64x, zve32x | zvl64b},
	{"zve64f", zve64f, zve32f | zve64x},
	{"zve64d", zve64d, zve64f | extD},
	{"v", extV, zve64d | zvl128b},
	{"zvfhmin", zvfhmin, zve32f},
	{"zvfh", zvfh, zvfhmin | zfhmin},
	{"zvfbfmin", zvfbfmin, zve32f},
	{"zvfbfwma", 0, zvfbfmin | zfbfmin},
	{"zvkb", zvkb, zve32x},
	{"zvbb", zvbb, zvkb},
	{"zvbc", 0, zve64x},
	{"zvkn", 0, zvkb | zve64x},
	{"zvks", 0, zvkb},
	{"rva20u64", 0, gc},
	{"rva20s64", 0, gc},
	{"rva22u64", 0, rva22},
	{"rva22s64", 0, rva22},
	{"rva23u64", 0, rva23},
	{"rva23s64", 0, rva23},
	{"rvb23u64", 0, rvb23},
	{"rvb23s64", 0, rvb23},
	{"experimental-xrivosvisni", laneMoves, 0},
	{"dlen-factor-2", halfDatapath, 0},
	{"log-vrgather", logGather, 0},
	{"unaligned-vector-mem", unalignedVectors, 0},
	{"short-forward-branch-ialu", shortForwardBranch, 0},
	{"conditional-cmv-fusion", moveFusion, 0},
	{"auipc-addi-fusion", addressFusion, 0},
}

// subtargetFeatures returns the processor's features, edited by each "+name" or "-name" in turn.
func subtargetFeatures(s tti.Subtarget) features {
	tune := s.TuneCPU
	if tune == "" {
		tune = s.CPU
	}
	f := (processorFeatures(s.CPU)&^tuning | processorFeatures(tune)&tuning).withImplied()
	for item := range strings.SplitSeq(s.Features, ",") {
		name, disable := strings.CutPrefix(item, "-")
		name = strings.TrimPrefix(name, "+")
		for _, row := range &featureRows {
			switch {
			case row.name != name:
			case disable:
				f = f.without(row.bit)
			default:
				f = (f | row.bit | row.implies).withImplied()
			}
		}
	}
	return f
}

// withImplied returns f and all that it implies.
func (f features) withImplied() features {
	for i := len(featureRows) - 1; i >= 0; i-- {
		if f&featureRows[i].bit != 0 {
			f |= featureRows[i].implies
		}
	}
	return f
}

// without returns f less the removed features and all that imply them.
func (f features) without(removed features) features {
	for _, row := range &featureRows {
		if row.implies&removed != 0 {
			removed |= row.bit
		}
	}
	return f &^ removed
}

// vlen returns the bits that the Zvl extensions promise in a vector register.
func (f features) vlen() int {
	if f < zvl32b {
		return 0
	}
	return 16 << bits.Len64(uint64(f/zvl32b))
}
