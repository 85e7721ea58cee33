package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, sources Sources) *Config {
	t.Helper()
	c, err := Load(sources)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func printed(t *testing.T, c *Config) string {
	t.Helper()
	var text bytes.Buffer
	if err := c.Print(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestLayers(t *testing.T) {
	t.Chdir(t.TempDir())
	c := load(t, Sources{
		UserFile:    writeFile(t, "user.yaml", "cpu: user\nfeatures: user\ntriple: user\nlog_level: info\nremarks_output: r.yaml\n"),
		ProjectFile: writeFile(t, "project.yaml", "cpu: project\nfeatures: project\ntriple: project\ntargets:\n  riscv:\n    pipeline: dce\n    options:\n      acme.fold: {depth: -1}\n  dxil:\n"),
		Environment: []string{"PASSHOST=x", "PASSHOST_CPU=env", "PASSHOST_FEATURES=env", "PASSHOST_TARGETS__RISCV__OPTIONS__LOOP_SPLIT__MAX_SIZE=4"},
		Flags:       []Flag{{"-mcpu", "cpu", "flag"}, {"-passes", "passes", ""}, {"-verify-each", "verify_each", "true"}},
	})
	riscv := c.Targets["riscv"]
	got := fmt.Sprintln(c.CPU, c.Features, c.Triple, c.LogLevel, c.RemarksOutput, c.VerifyEach, c.Passes.IsSet(),
		riscv.Pipeline.Value, riscv.CostModel.Value, riscv.Options["acme.fold"]["depth"].Value, riscv.Options["loop-split"]["max-size"].Value)
	if want := "flag env project info r.yaml true true dce riscv -1 4\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if riscv.Pipeline.Origin.Trusted() || !c.Targets["dxil"].Pipeline.Origin.Trusted() {
		t.Error("only the project's pipeline should be untrusted")
	}
	text := printed(t, c)
	for _, line := range []string{
		"version: 1 # default", "log_level: info # user.yaml:4:12", "    pipeline: dce # project.yaml:6:15",
		"features: env # PASSHOST_FEATURES", "cpu: flag # -mcpu",
	} {
		if !strings.Contains(text, line+"\n") {
			t.Errorf("no line %q in:\n%s", line, text)
		}
	}
	if again := load(t, Sources{UserFile: writeFile(t, "printed.yaml", text)}); len(again.entries) != len(c.entries) {
		t.Errorf("the printed configuration reads back with %d values, want %d", len(again.entries), len(c.entries))
	}
}

func TestBadFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"targets:\n  riscv:\n    pipline: dce": `p.yaml:3:5: error: unknown key "targets.riscv.pipline"; did you mean "pipeline"?`,
		"targets:\n  risc:\n    pipeline: dce": `p.yaml:3:15: error: target "risc" has no triples; did you mean "riscv"?`,
		"targets: {riscv: {name: x}}":          `p.yaml:1:19: error: unknown key "targets.riscv.name"; the keys here are triples,`,
		"targets: {'a::b': {}}":                `p.yaml:1:11: error: "a::b" cannot be a name in targets`,
		"remarks_output: /etc/passwd":          "p.yaml:1:1: error: a project's file may not set remarks_output",
		"version: 2":                           "p.yaml:1:10: error: this passhost reads version 1",
		"version: -1":                          "p.yaml:1:10: error: version must be a whole number",
		"verify_each: 7":                       "p.yaml:1:14: error: verify_each must be true or false",
		"log_level: loud":                      "p.yaml:1:12: error: log_level must be one of trace,",
		"passes: [a, b]":                       "p.yaml:1:9: error: passes takes a single value",
		"passes:":                              "p.yaml:1:8: error: passes has no value",
		"cpu: a\ncpu: b":                       `p.yaml:2:1: error: "cpu" is already set on line 1`,
		"cpu: a\n\ttriple: b":                  "p.yaml:2: error: invalid YAML",
		"just words":                           "p.yaml:1:1: error: expected lines",
		strings.Repeat("#", maxFileSize+1):     "p.yaml: error: a configuration file may hold at most",
	} {
		c, err := Load(Sources{ProjectFile: writeFile(t, "p.yaml", text)})
		if err == nil {
			_, err = c.WithTargets(nil)
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: error %v, want %s", text, err, want)
		}
	}
}

func TestBadVariables(t *testing.T) {
	for variable, want := range map[string]string{
		"PASSHOST_LOGLEVEL=info": `PASSHOST_LOGLEVEL: error: unknown key "loglevel"; did you mean "log_level"?`,
		"PASSHOST_TARGETS=x":     "PASSHOST_TARGETS: error: targets holds keys, not a value",
		"PASSHOST_CPU__X=y":      `PASSHOST_CPU__X: error: cpu takes a value and has no key "x"`,
	} {
		if _, err := Load(Sources{Environment: []string{variable}}); err == nil || err.Error() != want {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func TestAliasesCannotMultiply(t *testing.T) {
	repeat := func(value string) string {
		var text strings.Builder
		for i := range 500 {
			fmt.Fprintf(&text, ", k%d: %s", i, value)
		}
		return text.String()
	}
	text := "targets: {t: &t {options: {p: &p {o: 1" + repeat("1") + "}" + repeat("*p") + "}}" + repeat("*t") + "}"
	_, err := Load(Sources{ProjectFile: writeFile(t, filepath.Join(t.TempDir(), "p.yaml"), text)})
	if err == nil || !strings.Contains(err.Error(), "has more than") {
		t.Errorf("error %v, want the limit on keys", err)
	}
}

func TestFilesAsSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	const clean = "# größe\ntargets:\n  riscv:\n    pipeline: |\n      mem2reg,\n      dce\ncpu: x\n"
	want := printed(t, load(t, Sources{ProjectFile: writeFile(t, "p.yaml", clean)}))
	for _, text := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean)} {
		if got := printed(t, load(t, Sources{ProjectFile: writeFile(t, "p.yaml", text)})); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", text, got, want)
		}
	}
}

func TestTargetSelection(t *testing.T) {
	c := load(t, Sources{ProjectFile: writeFile(t, filepath.Join(t.TempDir(), "p.yaml"),
		"targets:\n  board: {triples: [riscv32-*-elf]}\n  shader: {triples: [dxil*]}\n")})
	for triple, want := range map[string]string{
		"":                               "generic generic ",
		"nvptx64/x":                      "generic generic ",
		"x86_64-pc-linux-gnux32":         "generic generic ",
		"x86_64-pc-linux-gnu":            "generic generic e-m:e-p270:3",
		"riscv32-unknown-linux-gnu":      "riscv riscv e-m:e-p:32:3",
		"riscv64":                        "riscv riscv e-m:e-p:64:6",
		"riscv64be-unknown-elf":          "riscv riscv E-m:e-p:64:6",
		"riscv32-unknown-elf":            "board generic ",
		"dxil-pc-shadermodel6.3-compute": "shader generic ",
	} {
		target, err := c.Target(triple)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s %s %.12s", target.Name, target.CostModel.Value, target.DataLayout(triple).Value); got != want {
			t.Errorf("%q gives %q, want %q", triple, got, want)
		}
	}
}

func TestProjectFileIsFoundWithinRepository(t *testing.T) {
	top := t.TempDir()
	writeFile(t, filepath.Join(top, projectFileName), "")
	writeFile(t, filepath.Join(top, "repo", ".git"), "")
	t.Chdir(filepath.Dir(writeFile(t, filepath.Join(top, "repo", "src", "a.ll"), "")))
	if got := findProjectFile(); got != "" {
		t.Errorf("found %s, outside the repository", got)
	}
	want := writeFile(t, filepath.Join(top, "repo", projectFileName), "")
	if got := findProjectFile(); got != want {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestEveryKeyIsDeclaredAndDocumented(t *testing.T) {
	manual, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		for typ.Kind() == reflect.Map || typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		if !(key{typ: typ}).isSection() {
			return
		}
		for field := range typ.Fields() {
			name, from := field.Tag.Get("koanf"), field.Tag.Get("from")
			if !field.IsExported() || name == "-" {
				continue
			}
			if from != "anywhere" && from != "user" {
				t.Errorf("%s.%s does not say who may set it", typ, field.Name)
			}
			if !bytes.Contains(manual, []byte("`"+name+"`")) {
				t.Errorf("the manual does not describe %s", name)
			}
			check(field.Type)
		}
	}
	check(rootKey().typ)
}

func TestDidYouMean(t *testing.T) {
	known := []string{"dce", "expand-constexpr", "mem2reg"}
	for name, want := range map[string]string{"mem2erg": "mem2reg", "DCE": "dce", "constexpr": "expand-constexpr", "inline": "", "x": ""} {
		if want != "" {
			want = fmt.Sprintf("; did you mean %q?", want)
		}
		if got := DidYouMean(name, known); got != want {
			t.Errorf("DidYouMean(%q) = %q, want %q", name, got, want)
		}
	}
}

func FuzzYAML(f *testing.F) {
	f.Add(defaults)
	f.Add([]byte("targets: {a: &a {triples: x, options: {p: {o: 1}}}, b: *a}\n---\ncpu: y"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var s settings
		if err := s.addYAML(defaults, Origin{Layer: Defaults}); err != nil {
			t.Fatal(err)
		}
		err := s.addYAML(text, Origin{Layer: ProjectFile, Name: "p.yaml"})
		var c *Config
		if err == nil {
			c, err = s.decode()
		}
		if _, located := errors.AsType[*Error](err); err != nil && !located {
			t.Fatalf("an error without an origin: %v", err)
		}
		if err == nil && (c.RemarksOutput != "" || printed(t, c) == "") {
			t.Errorf("accepted as %+v", c)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(Sources{}); err != nil {
			b.Fatal(err)
		}
	}
}
