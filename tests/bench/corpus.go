package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passhost/passhost/tests/llvmtest"
)

//go:embed src
var sources embed.FS

// errUnavailable marks what cannot be done with the tools and packages of this machine.
var errUnavailable = errors.New("skipped")

// recipe writes the file "out" in a folder that holds the sources under src.
type recipe func(dir string) error

// recipes says how to make each input.
var recipes = map[string]recipe{
	"postgres.ll":     postgres("executor/*.bc", "optimizer/*/*.bc"),
	"libclc.ll":       llvm("llvm-dis", "/usr/lib/clc/nvptx64--nvidiacl.bc"),
	"stb-O0-g.ll":     clang("stb.c", "-O0", "-Xclang", "-disable-O0-optnone", "-g"),
	"stb-O2-g.ll":     clang("stb.c", "-O2", "-g"),
	"json-O1-g.ll":    clang("json.cpp", "-O1", "-g"),
	"words-O2-g.ll":   rustc("words.rs", "-O", "-g"),
	"words-O0-g.ll":   rustc("words.rs", "-g"),
	"eigen-O0-g.ll":   clang("eigen.cpp", "-I/usr/include/eigen3", "-O0", "-Xclang", "-disable-O0-optnone", "-g"),
	"stb-rv64gc.ll":   riscvIR("stb.c", "rv64gc"),
	"stb-rv64gcv.ll":  riscvIR("stb.c", "rv64gcv_zba_zbb"),
	"stb-rv64gc.mir":  riscvMIR("stb.c", "rv64gc"),
	"stb-rv64gcv.mir": riscvMIR("stb.c", "rv64gcv_zba_zbb"),
	"tiles-O3.ll":     llvm("clang", "-cc1", "-triple", "dxil-pc-shadermodel6.3-compute", "-x", "hlsl", "-hlsl-entry", "main", "-O3", "-emit-llvm", "src/tiles.hlsl"),
	"kernels-rust.ll": rustc("kernels.rs", "-O", "--crate-type=lib", "-Cno-vectorize-loops", "-Cllvm-args=-unroll-runtime=false"),
	"kernels-O2.ll":   clang("kernels.c", "-O2", "-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops"),
}

// corpus is a folder of inputs, each built when it is first wanted.
type corpus struct {
	dir    string
	failed map[string]error
}

func newCorpus(dir string) (*corpus, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &corpus{dir: dir, failed: map[string]error{}}, os.MkdirAll(dir, 0o777)
}

// file returns the path of an input.
func (c *corpus) file(name string) (string, error) {
	path := filepath.Join(c.dir, name)
	if _, err := os.Stat(path); err != nil && c.failed[name] == nil {
		log.Printf("building %s", path)
		c.failed[name] = c.build(c.recipe(name), path)
	}
	return path, c.failed[name]
}

// asBitcode returns the names of the inputs that are the same modules in bitcode.
func asBitcode(names []string) (bitcode []string) {
	for _, name := range names {
		bitcode = append(bitcode, strings.TrimSuffix(name, ".ll")+".bc")
	}
	return bitcode
}

func (c *corpus) recipe(name string) recipe {
	base, isBitcode := strings.CutSuffix(name, ".bc")
	if !isBitcode {
		return recipes[name]
	}
	return func(dir string) error {
		text, err := c.file(base + ".ll")
		if err != nil {
			return err
		}
		return llvm("opt", text)(dir)
	}
}

func (c *corpus) build(recipe recipe, path string) error {
	dir, err := os.MkdirTemp(c.dir, "build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, sources); err != nil {
		return err
	}
	if err := recipe(dir); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, "out"), path)
}

func findTool(name string) (string, error) {
	path, err := llvmtest.Find(name)
	if err != nil {
		return "", fmt.Errorf("%w: %w", errUnavailable, err)
	}
	return path, nil
}

// step runs a program of a recipe. The recipes are known to work, so a failure
// means that the program, a header or a package is missing.
func step(dir, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s: %w\n%.400s", errUnavailable, program, err, output)
	}
	return nil
}

func llvm(tool string, args ...string) recipe {
	return func(dir string) error {
		path, err := findTool(tool)
		if err != nil {
			return err
		}
		return step(dir, path, slices.Concat(args, []string{"-o", "out"})...)
	}
}

func clang(source string, flags ...string) recipe {
	return llvm("clang", slices.Concat(flags, []string{"-w", "-S", "-emit-llvm", "src/" + source})...)
}

func rustc(source string, flags ...string) recipe {
	return func(dir string) error {
		return step(dir, "rustc", slices.Concat(flags, []string{"--edition=2021", "--emit=llvm-ir=out", "src/" + source})...)
	}
}

// postgres links one module from some of the bitcode in Debian's PostgreSQL package.
func postgres(patterns ...string) recipe {
	return func(dir string) error {
		if err := step(dir, "sh", "-c", "apt-get download -qq postgresql-15 && dpkg -x ./*.deb ."); err != nil {
			return err
		}
		args := []string{"-S"}
		for _, pattern := range patterns {
			files, err := fs.Glob(os.DirFS(dir), "usr/lib/postgresql/15/lib/bitcode/postgres/"+pattern)
			if err != nil {
				return err
			}
			args = append(args, files...)
		}
		return llvm("llvm-link", args...)(dir)
	}
}
