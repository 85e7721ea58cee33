package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A build is a task of a build system, done plainly and through passhost.
type build struct {
	name string
	// commands prepares the folder, and returns the plain command and passhost's.
	commands func(b *bench, dir string) (theirs, ours []string, err error)
}

var builds = []build{
	{"many files: mem2reg on 500 small ones", manyFiles},
	{"cc -O2 kernels.c", wrapping("kernels.c", "-O2")},
	{"cc -O0 -g stb.c", wrapping("stb.c", "-O0", "-g")},
	{"cc -O2 stb.c", wrapping("stb.c", "-O2")},
	{"cc -O2 json.cpp", wrapping("json.cpp", "-O2")},
}

func manyFiles(b *bench, dir string) (theirs, ours []string, err error) {
	opt, err := findTool("opt")
	if err != nil {
		return nil, nil, err
	}
	path, err := b.corpus.file(small[0])
	if err != nil {
		return nil, nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	files := make([]string, 500)
	for i := range files {
		files[i] = fmt.Sprintf("%d.ll", i)
		if err := os.WriteFile(filepath.Join(dir, files[i]), text, 0o666); err != nil {
			return nil, nil, err
		}
	}
	const eachInTurn = `for file; do "$0" -passes=mem2reg "$file" -o "$file.bc" || exit; done`
	return append([]string{"sh", "-c", eachInTurn, opt}, files...), append([]string{b.passhost, "-passes=mem2reg", "-output-dir=out"}, files...), nil
}

// wrapping sets clang beside passhost cc with the default pipeline.
func wrapping(source string, flags ...string) func(*bench, string) (theirs, ours []string, err error) {
	return func(b *bench, dir string) (theirs, ours []string, err error) {
		clang, err := findTool("clang")
		if err != nil {
			return nil, nil, err
		}
		if err := os.CopyFS(dir, sources); err != nil {
			return nil, nil, err
		}
		theirs = slices.Concat([]string{clang}, flags, []string{"-w", "-c", "src/" + source})
		return theirs, append([]string{b.passhost, "cc"}, theirs...), step(dir, clang, "-E", "src/"+source, "-o", "preprocessed")
	}
}

// printBuilds has a table of its own, since passhost cc adds to clang's work instead of doing it.
func (b *bench) printBuilds() error {
	t := table{b.match, "\n| Build | Plain | With passhost | Time taken |\n| --- | ---: | ---: | ---: |\n"}
	for _, build := range builds {
		if err := t.add(build.name, func() (string, error) { return b.buildRow(build) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) buildRow(build build) (string, error) {
	medians, err := b.raceBuild(build)
	if err != nil {
		return "", err
	}
	theirs, ours := medians[0].milliseconds, medians[1].milliseconds
	return fmt.Sprintf("| %s | %.0f ms | %.0f ms | %.0f%% |\n", build.name, theirs, ours, 100*ours/theirs), nil
}

func (b *bench) raceBuild(build build) ([]cost, error) {
	dir, err := os.MkdirTemp(b.scratch, "build")
	if err != nil {
		return nil, err
	}
	theirs, ours, err := build.commands(b, dir)
	if err != nil {
		return nil, err
	}
	return race(dir, b.runs, theirs, ours)
}
