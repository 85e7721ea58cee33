package main

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

const riscvFeatures = "-mattr=+m,+a,+f,+d,+c"

var (
	machineInputs      = []string{"stb-rv64gc.mir", "stb-rv64gcv.mir"}
	machineInstruction = regexp.MustCompile(`(?m)^    (?:[A-Z$]|renamable |dead |early-clobber |undef |frame-|no)`)
	machineBody        = regexp.MustCompile(`(?ms)^body: .*?^\.\.\.`)
)

func riscvIR(source, arch string) recipe {
	return clang(source, "--target=riscv64-linux-gnu", "-idirafter", "/usr/include", "-march="+arch, "-O2")
}

// riscvMIR makes the machine IR of a C file as it stands just before redundant copy elimination.
func riscvMIR(source, arch string) recipe {
	compile := riscvIR(source, arch)
	lower := llvm("llc", "-O2", riscvFeatures, "-stop-before=riscv-copyelim", "in.ll")
	return func(dir string) error {
		if err := compile(dir); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(dir, "out"), filepath.Join(dir, "in.ll")); err != nil {
			return err
		}
		return lower(dir)
	}
}

// printCopies prints what llc's copy elimination and ours remove, and what that does to the final code.
func (b *bench) printCopies() error {
	t := table{b.match, "\n| Input | Removed by llc | Removed by passhost | Code without the pass | With llc's | With passhost's |\n" +
		"| --- | ---: | ---: | ---: | ---: | ---: |\n"}
	for _, input := range machineInputs {
		if err := t.add("copies "+input, func() (string, error) { return b.copiesRow(input) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) copiesRow(input string) (string, error) {
	llc, err := findTool("llc")
	if err != nil {
		return "", err
	}
	path, err := b.corpus.file(input)
	if err != nil {
		return "", err
	}
	var instructions, bytes [3]int
	for i, command := range [][]string{
		{b.passhost, "-passes=verify"}, {llc, riscvFeatures, "-run-pass=riscv-copyelim"}, {b.passhost, "-passes=riscv-copyelim"},
	} {
		if err := step(b.scratch, command[0], slices.Concat(command[1:], []string{path, "-o", "out.mir"})...); err != nil {
			return "", err
		}
		if instructions[i], bytes[i], err = b.measureMIR(llc, "out.mir"); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("| %s | %d | %d | %d B | %+d B | %+d B |\n", input,
		instructions[0]-instructions[1], instructions[0]-instructions[2], bytes[0], bytes[1]-bytes[0], bytes[2]-bytes[0]), nil
}

// measureMIR counts the instructions in a file, and the bytes of code that llc goes on to make of it.
func (b *bench) measureMIR(llc, name string) (instructions, bytes int, err error) {
	text, err := os.ReadFile(filepath.Join(b.scratch, name))
	if err != nil {
		return 0, 0, err
	}
	for _, body := range machineBody.FindAll(text, -1) {
		instructions += len(machineInstruction.FindAllIndex(body, -1))
	}
	if err := step(b.scratch, llc, riscvFeatures, "-start-after=riscv-copyelim", "-filetype=obj", name, "-o", "out.o"); err != nil {
		return 0, 0, err
	}
	object, err := elf.Open(filepath.Join(b.scratch, "out.o"))
	if err != nil {
		return 0, 0, err
	}
	defer object.Close()
	for _, section := range object.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 {
			bytes += int(section.Size)
		}
	}
	return instructions, bytes, nil
}
