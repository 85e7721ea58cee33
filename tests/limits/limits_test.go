// Package limits tests that passhost refuses what is past its limits, and copes with all that is within them.
package limits

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/bitcode"
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/plugins/dxil"
	"github.com/passhost/passhost/plugins/generic"
	"github.com/passhost/passhost/plugins/riscv"
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/wire/pb"
)

var length = flag.Int("length", 2000, "the number of links in each chain")

var bundled = []sdk.Plugin{generic.Plugin, dxil.Plugin, riscv.Plugin}

// TestMain leaves the host and its plugins so little stack that a call for each link of a chain is fatal.
func TestMain(m *testing.M) {
	debug.SetMaxStack(128 << 10)
	host.ServeBundled(bundled...)
	os.Exit(m.Run())
}

func TestLongChains(t *testing.T) { everyStep(t, "shapes.txtar", *length) }

// TestLargeSizes would not end, or not within memory, if a step spelled out what its input only names.
func TestLargeSizes(t *testing.T) { everyStep(t, "sizes.txtar", 50) }

// everyStep takes each file of an archive through both formats, and through each bundled pass on its own.
func everyStep(t *testing.T, archive string, n int) {
	inputs := generate(t, archive, n)
	t.Run("bitcode", func(t *testing.T) {
		h := newHost(t, "")
		for _, input := range inputs[".ll"] {
			t.Run(filepath.Base(input), func(t *testing.T) { throughBitcode(t, h, input) })
		}
	})
	for _, plugin := range bundled {
		for _, pass := range plugin.Service().Manifest.GetPasses() {
			t.Run(pass.GetName(), func(t *testing.T) {
				t.Parallel()
				extension := ".ll"
				if pass.GetKind() == pb.Pass_MACHINE {
					extension = ".mir"
				}
				h := newHost(t, pass.GetName())
				for _, input := range inputs[extension] {
					t.Run(filepath.Base(input), func(t *testing.T) {
						err := h.Process(host.Job{Input: input, Output: os.DevNull, Format: host.Text})
						if refused := plugin.Name == "dxil" && errors.Is(err, manager.ErrReported); err != nil && !refused {
							t.Error(err)
						}
					})
				}
			})
		}
	}
}

func throughBitcode(t *testing.T, h *host.Host, input string) {
	m, err := h.ReadFile(input)
	if err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	if err := bitcode.Write(&written, m); err != nil {
		t.Fatal(err)
	}
	again, err := h.Read(input, written.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if again.String() != m.String() {
		t.Error("the module has changed")
	}
}

func newHost(t *testing.T, pipeline string) *host.Host {
	cfg, err := config.Load(config.Sources{Flags: []config.Flag{
		{Key: "passes", Value: pipeline},
		{Key: "triple", Value: "riscv64-unknown-linux-gnu"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	h, err := host.New(t.Context(), host.Options{Config: cfg, Bundled: bundled})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

// generate writes out the templates of an archive, and returns their paths by extension.
func generate(t *testing.T, name string, n int) map[string][]string {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	dir, paths := t.TempDir(), map[string][]string{}
	for _, file := range archive.Files {
		path, extension := filepath.Join(dir, file.Name), filepath.Ext(file.Name)
		if err := os.WriteFile(path, expand(string(file.Data), n), 0o666); err != nil {
			t.Fatal(err)
		}
		paths[extension] = append(paths[extension], path)
	}
	return paths
}

// subprogram is the least debug information that a function can have. Its node is !1000000002.
const subprogram = `!llvm.dbg.cu = !{!1000000000}
!llvm.module.flags = !{!1000000003}
!1000000000 = distinct !DICompileUnit(language: DW_LANG_C, file: !1000000001)
!1000000001 = !DIFile(filename: "a.c", directory: "")
!1000000002 = distinct !DISubprogram(name: "f", unit: !1000000000, spFlags: DISPFlagDefinition)
!1000000003 = !{i32 2, !"Debug Info Version", i32 3}`

// expand repeats the text between backquotes n times. In it, #I counts from 0, #J from 1 and #K from 2,
// and "#," is a comma except the last time. Anywhere, #N is n, #M is n+1, and #DEBUG is [subprogram].
func expand(template string, n int) []byte {
	template = strings.NewReplacer("#N", strconv.Itoa(n), "#M", strconv.Itoa(n+1), "#DEBUG", subprogram).Replace(template)
	var text bytes.Buffer
	for index, part := range strings.Split(template, "`") {
		if index%2 == 0 {
			text.WriteString(part)
			continue
		}
		for i := range n {
			comma := ","
			if i == n-1 {
				comma = ""
			}
			counters := strings.NewReplacer("#I", strconv.Itoa(i), "#J", strconv.Itoa(i+1), "#K", strconv.Itoa(i+2), "#,", comma)
			text.WriteString(counters.Replace(part))
		}
	}
	return text.Bytes()
}
