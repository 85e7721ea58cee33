package bitcode

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
)

// craft returns a file from the named producer, whose module block holds what fill writes.
func craft(producer string, modules int, fill func(e *encoder)) []byte {
	e := &encoder{out: bitstream.NewWriter(nil)}
	for _, b := range []byte(magic) {
		e.out.Fixed(uint64(b), 8)
	}
	e.out.Begin(blockIdentification)
	e.emitText(identProducer, producer)
	e.out.End()
	for range modules {
		e.out.Begin(blockModule)
		fill(e)
		e.out.End()
	}
	return e.out.Bytes()
}

// block writes a block of records, each a code and its operands.
func (e *encoder) block(id uint64, records ...[]uint64) {
	e.out.Begin(id)
	for _, record := range records {
		e.out.Record(record[0], record[1:]...)
	}
	e.out.End()
}

// function writes a module of one void function with the given records.
func (e *encoder) function(records ...[]uint64) {
	e.block(blockTypes, []uint64{primitiveCodes.encode(ir.VoidType)}, []uint64{typeFunction, 0, 0}, []uint64{typeInt, 32})
	e.out.Record(moduleFunction, 0, 0, 1, 0, 0, 0)
	e.block(blockFunction, records...)
}

func TestRefusals(t *testing.T) {
	const current = "LLVM22.1.0"
	nothing := func(*encoder) {}
	module := func(fill func(e *encoder)) []byte { return craft(current, 1, fill) }
	i32, oneBlock := []uint64{typeInt, 32}, []uint64{funcBlocks, 1}
	for _, test := range []struct {
		want string
		data []byte
	}{
		{"from LLVM14.0.6, and passhost reads the bitcode of LLVM 19 to 22; convert it with: opt-22 FILE", craft("LLVM14.0.6", 1, nothing)},
		{"convert it with: opt-23 -S FILE", craft("LLVM23.0.0git", 1, nothing)},
		{"typed pointers are not supported\nthe file is from APPLE_1_1300", craft("APPLE_1_1300", 1, func(e *encoder) {
			e.block(blockTypes, i32, []uint64{typeTypedPointer, 0, 0})
		})},
		{"holds 2 modules; take one out with: llvm-modextract", craft(current, 2, nothing)},
		{"there is no module", []byte(magic)},
		{"its wrapper promises more", []byte(wrapperMagic + "\x00\x00\x00\x00\x14\x00\x00\x00\xff\xff\xff\xff\x00\x00\x00\x00")},
		{"1 operands too many", module(func(e *encoder) { e.block(blockTypes, []uint64{typeInt, 32, 1}) })},
		{"unknown attribute 200", module(func(e *encoder) { e.block(blockAttrGroups, []uint64{attrGroup, 1, 0, attrFlag, 200}) })},
		{"unknown instruction 99", module(func(e *encoder) { e.function(oneBlock, []uint64{99}) })},
		{"cannot have 1099511627776 blocks", module(func(e *encoder) { e.function([]uint64{funcBlocks, 1 << 40}) })},
		{"value 2 is not defined", module(func(e *encoder) { e.function(oneBlock, []uint64{funcRet, 1<<32 - 1, 2}) })},
		{"the entry block", module(func(e *encoder) { e.function(oneBlock, []uint64{funcBr, 0}) })},
		{"metadata 4000000000 is not defined", module(func(e *encoder) { e.block(blockMetadata, []uint64{mdTuple, 4000000001}) })},
		{"a constant contains itself", module(func(e *encoder) {
			e.block(blockTypes, i32)
			e.block(blockConstants, []uint64{constBinary, 0, 0, 0})
		})},
		{"more than the limit for a file of its size", module(func(e *encoder) {
			e.block(blockAttrGroups, []uint64{attrGroup, 1, 1 << 30, attrFlag, uint64(ir.AttrNoUndef)})
			e.block(blockAttrLists, []uint64{attrList, 1})
		})},
		{"a type is too large", module(func(e *encoder) { // each is twice the last
			records := [][]uint64{i32}
			for i := range uint64(60) {
				records = append(records, []uint64{typeStruct, 0, i, i})
			}
			e.block(blockTypes, records...)
		})},
		{"a constant is too large", module(func(e *encoder) {
			records := [][]uint64{{constUndef}}
			for i := range uint64(60) {
				records = append(records, []uint64{constBinary, 0, i, i})
			}
			e.block(blockConstants, records...)
		})},
	} {
		_, err := Read("in.bc", test.data, asm.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), "in.bc: at byte ") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	data := write(t, parse(t, twoSubprograms))
	for size := range data {
		if _, err := Read("in.bc", data[:size], asm.Options{}); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", size, len(data))
		}
	}
}

// checkAnyInput requires a located error of the reader's own, or else a module that can be written in both formats.
func checkAnyInput(t *testing.T, data []byte) {
	t.Helper()
	m, err := Read("in.bc", data, asm.Options{})
	if err != nil {
		if located, ok := errors.AsType[*Error](err); !ok || located.Offset > len(data) || strings.HasPrefix(located.Message, "malformed record") {
			t.Fatal(err)
		}
		return
	}
	if _, err := m.WriteTo(io.Discard); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if Write(&out, m) == nil {
		read(t, []byte(out.String()))
	}
}

func TestFlippedBits(t *testing.T) {
	for _, text := range samples(t) {
		valid, random := write(t, parse(t, text)), rand.New(rand.NewPCG(1, 2))
		for range 500 {
			data := slices.Clone(valid)
			data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			checkAnyInput(t, data)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(write(f, parse(f, text)))
	}
	f.Fuzz(checkAnyInput)
}
