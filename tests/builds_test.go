//go:build linux

package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/passhost/passhost/tests/llvmtest"
)

// A project is a copy of testdata/project, in which commands run with passhost on PATH.
type project struct {
	*testing.T
	dir string
	env []string
}

func newProject(t *testing.T, env ...string) project {
	t.Helper()
	llvmtest.Need(t, "clang-22", "clang++-22")
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/project")); err != nil {
		t.Fatal(err)
	}
	path := filepath.Dir(llvmtest.Passhost(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	p := project{t, dir, append([]string{"PATH=" + path, "XDG_CONFIG_HOME=" + dir}, env...)}
	p.write("passhost.yaml", "passes: instnamer,instsimplify,simplifycfg,dce\n")
	return p
}

func (p project) write(name, text string) {
	p.Helper()
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		p.Fatal(err)
	}
}

// try runs a shell script, which stops at the first command that fails.
func (p project) try(script string) llvmtest.Result {
	p.Helper()
	llvmtest.Need(p, "env", "sh")
	args := append([]string{"-C", p.dir}, p.env...)
	return llvmtest.Exec(p, "", "env", append(args, "sh", "-ec", script)...)
}

// run is try for a script that must succeed.
func (p project) run(script string) llvmtest.Result {
	p.Helper()
	result := p.try(script)
	if result.ExitCode != 0 {
		p.Fatalf("%s\nexit code %d\n%s%s", script, result.ExitCode, result.Stdout, result.Stderr)
	}
	return result
}

// follow carries out a section of a page of the docs: it saves each block that has a file's name above it, and runs the others.
func (p project) follow(name, heading string) {
	p.Helper()
	page, err := os.ReadFile(filepath.Join("..", "docs", name))
	if err != nil {
		p.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##")
	blocks := regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```\\w+\n(.*?)```").FindAllStringSubmatch(section, -1)
	if blocks == nil {
		p.Fatalf("the page has no recipe under %q", heading)
	}
	for _, block := range blocks {
		if name, text := block[1], block[2]; name != "" {
			p.write(name, text)
		} else {
			p.run(text)
		}
	}
}

// stripping is a pipeline that leaves a mark: the programs of the project lose the symbol local_name.
const stripping = "passes: instnamer,instsimplify,simplifycfg,llvm<function(irce),strip>,dce\n"

// behaviour is what a built program does, and whether it has the symbol that stripping removes.
type behaviour struct {
	llvmtest.Result
	HasLocalName bool
}

func (p project) observe(emulator, program string) behaviour {
	p.Helper()
	binary, err := os.ReadFile(filepath.Join(p.dir, program))
	if err != nil {
		p.Fatal(err)
	}
	return behaviour{p.try(emulator + " ./" + program), strings.Contains(string(binary), "local_name")}
}

// checkAgainst compares the behaviour of a program that was built through stripping with that of its plain build.
func (got behaviour) checkAgainst(t *testing.T, plain behaviour) {
	t.Helper()
	if plain.Stdout == "" || !plain.HasLocalName {
		t.Fatalf("the plain build is no measure: %+v", plain)
	}
	if diff := cmp.Diff(behaviour{Result: plain.Result}, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestMakeAndCMakeRecipes(t *testing.T) {
	t.Parallel()
	for _, target := range []struct{ name, flags, linkFlags, emulator string }{
		{name: "native"},
		{"riscv64", "--target=riscv64-linux-gnu -march=rv64gcv", "--target=riscv64-linux-gnu -fuse-ld=lld -static", "qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0"},
	} {
		t.Run(target.name, func(t *testing.T) {
			t.Parallel()
			llvmtest.Need(t, "make", "cmake", "opt-22")
			flags := "-O2 " + target.flags
			env := []string{"CFLAGS=" + flags, "CXXFLAGS=" + flags, "LDFLAGS=" + target.linkFlags}
			plain := newProject(t, env...)
			if target.emulator != "" {
				llvmtest.Need(t, strings.Fields(target.emulator)[0])
				plain.needFile("/usr/lib/gcc-cross/riscv64-linux-gnu/*/libstdc++.a")
			}
			plain.run("make CC=clang-22 CXX=clang++-22")

			for recipe, folder := range map[string]string{"Make": "", "CMake": "build/"} {
				t.Run(recipe, func(t *testing.T) {
					p := newProject(t, env...)
					p.write("passhost.yaml", stripping)
					p.follow("builds.md", recipe)
					for _, program := range []string{"sums", "digits"} {
						p.observe(target.emulator, folder+program).checkAgainst(t, plain.observe(target.emulator, program))
					}
				})
			}
		})
	}
}

func (p project) needFile(pattern string) {
	p.Helper()
	if files, _ := filepath.Glob(pattern); len(files) == 0 {
		llvmtest.Missing(p, &os.PathError{Op: "find", Path: pattern, Err: os.ErrNotExist})
	}
}

func TestCargoRecipe(t *testing.T) {
	t.Parallel()
	llvmtest.Need(t, "cargo", "opt-22", "ld.lld-22")
	plain, p := newProject(t, "RUST_BACKTRACE=0"), newProject(t, "RUST_BACKTRACE=0")
	plain.run("cargo build --release")
	p.write("passhost.yaml", stripping)
	p.follow("builds.md", "Cargo")

	const program = "target/release/squares"
	got, want := p.observe("", program), plain.observe("", program)
	got.Stderr, want.Stderr = "", "" // a panic's message has the thread's number
	got.checkAgainst(t, want)
}

func TestOtherRecipes(t *testing.T) {
	t.Parallel()
	llvmtest.Need(t, "opt-22")
	p := newProject(t)
	p.run("mkdir ir; cd ir; clang-22 -O1 -c -emit-llvm ../sums.c ../table.c")
	p.follow("builds.md", "Many files")
	p.run("cp optimized/table.bc in.bc")
	p.follow("builds.md", "LLVM's own passes")
	if got := p.try("clang-22 optimized/sums.bc out.bc; ./a.out"); got.ExitCode != 3 || !strings.HasPrefix(got.Stdout, "step 1: 55278\n") {
		t.Errorf("got %+v", got)
	}
}

func TestLibraryRecipe(t *testing.T) {
	t.Parallel()
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	p := project{t, t.TempDir(), []string{"CHECKOUT=" + checkout, "GOPROXY=off"}}
	p.follow("library.md", "As a library")
	if got := p.run("cat out.ll").Stdout; !strings.Contains(got, "@sum") || strings.Contains(got, "alloca") {
		t.Errorf("got\n%s", got)
	}
}
