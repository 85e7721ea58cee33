package diff

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func kinds(rows []Row) string {
	var text []byte
	for _, row := range rows {
		text = append(text, byte(row.Kind))
	}
	return string(text)
}

func TestCode(t *testing.T) {
	for _, test := range []struct{ name, before, after, want string }{
		{"renumbered",
			"  %3 = load i32, ptr %p\n  %4 = mul i32 %3, 2\n  ret i32 %4\n",
			"  %3 = mul i32 %x, 2\n  ret i32 %3\n", "-!~"},
		{"named",
			"define void @f(i1 %0) {\n  br label %2\n2:  ; preds = %1\n  %3 = phi i1 [ %0, %1 ]\n",
			"define void @f(i1 %arg) {\nbb:\n  br label %bb1\nbb1: ; preds = %bb\n  %i = phi i1 [ %arg, %bb ]\n", "~+~~~"},
		{"operands swapped",
			"define void @f(i8 %0, i8 %1) {\n  %3 = sub i8 %0, %1\n",
			"define void @f(i8 %0, i8 %1) {\n  %3 = sub i8 %1, %0\n", " !"},
		{"another type", "  %a = alloca %T\n", "  %a = alloca %U\n", "!"},
		{"a name tells twins apart", "  %a = alloca i8\n  %b = alloca i8\n", "  %b = alloca i8\n", "- "},
		{"metadata", "  ret void, !dbg !7\n", "  ret void, !dbg !5\n", "~"},
		{"strings hold no names", "  call void asm \"%0\", \"\"()\n", "  call void asm \"%1\", \"\"()\n", "-+"},
	} {
		if got := kinds(Code(test.before, test.after)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestRowsHoldBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"%", "!", `"`, "1", "a", ":", " ", ",", ";", "define ", "\n", "\n"}
	text := func() (text string) {
		for range random.IntN(60) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text + "\n"
	}
	for range 2000 {
		before, after := text(), text()
		for _, rows := range [][]Row{Lines(before, after), Code(before, after)} {
			var a, b strings.Builder
			for _, row := range rows {
				if row.Kind != Added {
					a.WriteString(row.Old + "\n")
				}
				if row.Kind != Removed {
					b.WriteString(row.New + "\n")
				}
				if row.Kind == Same && row.Old != row.New {
					t.Fatalf("%q is not %q", row.Old, row.New)
				}
			}
			if a.String() != before || b.String() != after {
				t.Fatalf("%q to %q gives %q", before, after, rows)
			}
		}
	}
}
