package bitstream

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const testBlock = 9

func testInfo() Info {
	return Info{testBlock: {
		{{Literal, 1}, {Fixed, 3}, {VBR, 4}, {Literal, 0}},
		{{Literal, 2}, {VBR, 8}, {Encoding: Array}, {Fixed, 7}},
		{{Literal, 9}, {VBR, 6}, {Encoding: Blob}},
	}}
}

// randomRecords returns records, each a code and its operands, with numbers of every length.
func randomRecords() [][]uint64 {
	random := rand.New(rand.NewPCG(3, 4))
	records := make([][]uint64, 5000)
	for i := range records {
		records[i] = []uint64{random.Uint64N(4)}
		bits := 1 + random.IntN(64)
		for range random.IntN(6) {
			records[i] = append(records[i], random.Uint64()>>(64-random.IntN(bits+1)))
		}
	}
	return records
}

func TestTextIsABlobOnRequest(t *testing.T) {
	info := Info{testBlock: {{{Literal, 3}, {Encoding: Array}, {Fixed, 7}}}}
	w := NewWriter(info)
	w.Fixed(0, wordBits)
	w.Begin(testBlock)
	w.TextRecord(3, "one")
	w.TextRecord(3, "two")
	w.End()

	c := NewCursor(w.Bytes(), info)
	c.Next()
	c.Open(c.Block)
	if c.Next(); !slices.Equal(c.Ops, []uint64{'o', 'n', 'e'}) || c.Blob != nil {
		t.Errorf("got %v and %q", c.Ops, c.Blob)
	}
	c.Texts = []uint64{3}
	if c.Next(); len(c.Ops) > 0 || string(c.Blob) != "two" {
		t.Errorf("got %v and %q", c.Ops, c.Blob)
	}
}

func TestRoundTripInPieces(t *testing.T) {
	records := randomRecords()
	w, piece := NewWriter(testInfo()), NewWriter(testInfo())
	w.Fixed(0, wordBits)
	w.WriteInfo()
	w.Begin(testBlock)
	for run := range slices.Chunk(records, 7) {
		piece.StartPiece(testBlock)
		for _, record := range run {
			piece.Record(record[0], record[1:]...)
		}
		w.Append(piece)
	}
	w.BlobRecord(9, [][]byte{[]byte("hel"), []byte("lo")}, 77)
	w.End()

	info := Info{}
	outer, c := NewCursor(w.Bytes(), info), NewCursor(w.Bytes(), info)
	outer.Next()
	c.ReadInfo(outer.Block)
	outer.Next()
	c.Open(outer.Block)
	for i, want := range records {
		if c.Next() != Record || c.Code != want[0] || !slices.Equal(c.Ops, want[1:]) {
			t.Fatalf("record %d is %d %v, want %v", i, c.Code, c.Ops, want)
		}
	}
	if c.Next(); string(c.Blob) != "hello" || c.Ops[0] != 77 || c.Next() != End || !outer.AtPadding() {
		t.Errorf("the block ends in %v %q", c.Ops, c.Blob)
	}
}
