package host_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
)

// wrapping is a plugin that is linked into the program. Its pass still runs in a process of its own.
var wrapping = sdk.Plugin{Name: "wrapping", Version: "1.0.0", Passes: sdk.Passes{&sdk.FunctionPass{
	Name: "drop-nsw",
	Doc:  "let signed arithmetic wrap",
	Run: func(_ *sdk.Pass, f *ir.Function) error {
		for in := range f.Instructions() {
			in.SetFlags(in.Flags() &^ ir.NSW)
		}
		return nil
	},
}}}

// A program does this first in main.
func TestMain(m *testing.M) {
	host.ServeBundled(wrapping)
	m.Run()
}

func Example() {
	h, err := host.New(context.Background(), host.Options{Bundled: []sdk.Plugin{wrapping}, Passes: "drop-nsw"})
	if err != nil {
		log.Panic(err)
	}
	defer h.Close()

	m, err := h.Read("next.ll", []byte(`
		define i32 @next(i32 %x) {
		  %y = add nsw i32 %x, 1
		  ret i32 %y
		}`))
	if err != nil {
		log.Panic(err)
	}
	if m, err = h.Run(m); err != nil {
		log.Panic(err)
	}
	fmt.Print(m)
	// Output:
	// ; ModuleID = 'next.ll'
	// source_filename = "next.ll"
	//
	// define i32 @next(i32 %x) {
	//   %y = add i32 %x, 1
	//   ret i32 %y
	// }
}

func ExampleHost_ProcessAll() {
	h, err := host.New(context.Background(), host.Options{Bundled: []sdk.Plugin{wrapping}, Passes: "drop-nsw"})
	if err != nil {
		log.Panic(err)
	}
	defer h.Close()

	jobs := []host.Job{{Input: "missing.ll"}, {Input: "../docs/example.ll", Output: os.DevNull}}
	for job, err := range h.ProcessAll(jobs) {
		fmt.Println(job.Input, "failed:", err != nil)
	}
	// Output:
	// missing.ll failed: true
	// ../docs/example.ll failed: false
}
