package pipeline

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	got, err := Parse("a, function<x>(b,c<n=1;no-f>),\nllvm<default<O2>,loop(licm)>,required()")
	want := Pipeline{
		{Name: "a", Column: 1},
		{Name: "function", Params: "x", Column: 4, Children: Pipeline{
			{Name: "b", Column: 16},
			{Name: "c", Params: "n=1;no-f", Column: 18},
		}},
		{Name: "llvm", Params: "default<O2>,loop(licm)", Column: 32},
		{Name: "required", Column: 61, Children: Pipeline{}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v\nwant %#v", got, err, want)
	}
	if text := "a,function<x>(b,c<n=1;no-f>),llvm<default<O2>,loop(licm)>,required()"; got.String() != text {
		t.Errorf("prints as %s, want %s", got, text)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a,":                      "3: expected the name of a pass at the end of the pipeline",
		"a,,b":                    "3: expected the name of a pass, found ','",
		"a b":                     "3: expected ',', found 'b'",
		"f(a))":                   "5: expected ',', found ')'",
		"f(a b)":                  "5: expected ',' or ')', found 'b'",
		"x,f(a":                   "4: this '(' is never closed",
		"a<b<c>":                  "2: this '<' is never closed",
		strings.Repeat("f(", 1e6): "202: steps are nested more than 100 deep",
	} {
		_, err := Parse(text)
		if e, ok := errors.AsType[*Error](err); !ok || fmt.Sprintf("%d: %s", e.Column, e.Message) != want {
			t.Errorf("%.20q: error %v, want %s", text, err, want)
		}
	}
}

func TestCaret(t *testing.T) {
	_, err := Parse("é,\nb>")
	if want := "expected ',', found '>'\n  é, b>\n      ^"; err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "a,function(b,c<option=1;no-flag>)", "llvm<default<O2>>", "a<>( )", "a(b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		steps, err := Parse(text)
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Column < 1 || e.Column > len(text)+1 || !strings.HasSuffix(e.Error(), "^") {
				t.Fatalf("badly located: %#v", err)
			}
			return
		}
		if again, err := Parse(steps.String()); err != nil || again.String() != steps.String() {
			t.Errorf("%q reads back as %q, %v", steps, again, err)
		}
	})
}
