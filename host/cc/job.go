package cc

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// A job is a program that the driver runs, and its arguments. One that compiles
// is "clang -cc1 FLAGS... -o OUTPUT -x LANGUAGE INPUT".
type job []string

var (
	// actions are those of -cc1 that run LLVM's passes.
	actions = []string{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"}

	languages = []string{
		"c", "cpp-output", "c++", "c++-cpp-output", "c++-module", "c++-module-cpp-output", "pcm", "ir",
		"objective-c", "objective-c-cpp-output", "objective-c++", "objective-c++-cpp-output",
	}
)

// takeAnyValue are the flags whose value, the next argument, may look like a flag, as in "-target-feature -v".
var takeAnyValue = []string{
	"-target-feature", "-mllvm", "-D", "-U", "-MT", "-o", "-main-file-name", "-dependency-file", "-dumpdir",
}

// These flags must reach only one half of a job; all others reach both. An entry
// that ends in a space is a flag whose value is the next argument, and one that ends in * is a prefix.
var (
	// frontOnly flags instrument the code, add to it, or describe the source.
	frontOnly = []string{
		"-fsanitize*", "-fexperimental-sanitize-metadata*", "-fmemory-profile*", "-fpseudo-probe-for-profiling",
		"-fprofile-*", "-fdebug-info-for-profiling", "-fcoverage-m*", "-coverage-*",
		"-mlink-bitcode-file ", "-mlink-builtin-bitcode ",
		"-dependency-file ", "-dependency-dot ", "-header-include-file ", "-module-dependency-dir ", "-fmodule-output*",
		"-serialize-diagnostic-file ", "-ftime-trace*", "-stats-file*", "-verify*", "-add-plugin ",
	}
	// backOnly flags wrap the result, or add passes that must run once.
	backOnly = append([]string{
		"-flto=*", "-fsplit-lto-unit", "-funified-lto", "-ffat-lto-objects", "-fembed-bitcode*", "-fembed-offload-object*",
		"-fpass-plugin*", contextSensitiveProfile,
	}, sideOutputs...)
	// sideOutputs name the files that come with the generated code.
	sideOutputs = []string{"-split-dwarf-output ", "-stack-usage-file ", "-fthin-link-bitcode*"}
)

// contextSensitiveProfile is the one kind of instrumentation that comes after the cut.
const contextSensitiveProfile = "-fprofile-instrument=csllvm"

func (j job) isClang() bool { return len(j) > 1 && strings.HasPrefix(j[1], "-cc1") }

// generatesCode reports whether the pipeline belongs in j. Where the driver itself cuts
// a compilation, as for -save-temps or distributed ThinLTO, that holds of one part only.
func (j job) generatesCode() bool {
	return j.isClang() && j[1] == "-cc1" && slices.Contains(languages, j.value("-x")) &&
		slices.ContainsFunc(actions, j.has) && !j.has("-disable-llvm-passes") &&
		j.last("-fthinlto-index=") == ""
}

// flags yields the arguments that can be flags, with their indices.
func (j job) flags() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 1; i < len(j) && yield(i, j[i]); i++ {
			if slices.Contains(takeAnyValue, j[i]) {
				i++
			}
		}
	}
}

func (j job) has(flag string) bool {
	for _, arg := range j.flags() {
		if arg == flag {
			return true
		}
	}
	return false
}

// last returns the last flag that starts with prefix, or "".
func (j job) last(prefix string) (flag string) {
	for _, arg := range j.flags() {
		if strings.HasPrefix(arg, prefix) {
			flag = arg
		}
	}
	return flag
}

// value returns the argument after the last use of a flag, or "".
func (j job) value(flag string) string {
	for i := len(j) - 2; i > 0; i-- {
		if j[i] == flag {
			return j[i+1]
		}
	}
	return ""
}

func (j job) output() string { return j.value("-o") }

// input returns the source of a job that compiles.
func (j job) input() string { return j[len(j)-1] }

func (j job) readsStdin() bool { return j.input() == "-" || j.input() == "/dev/stdin" }

// reads reports whether j needs the output of another job.
func (j job) reads(path string) bool { return path != j.output() && slices.Contains(j, path) }

func (j job) optimizes() bool {
	level := j.last("-O")
	return level != "" && level != "-O0"
}

// tool returns the driver's word for a program other than clang.
func (j job) tool() string {
	if name := filepath.Base(j[0]); name == "as" || strings.HasSuffix(name, "-as") {
		return "assembler"
	}
	return "linker"
}

// String returns j as -v shows it. CMake reads the linker's line.
func (j job) String() string {
	escape := strings.NewReplacer(`"`, `\"`, `\`, `\\`, `$`, `\$`)
	var line strings.Builder
	for i, arg := range j {
		if i == 0 || strings.ContainsAny(arg, ` "\$`) {
			arg = `"` + escape.Replace(arg) + `"`
		}
		line.WriteString(" " + arg)
	}
	return line.String()
}

// withoutDryRun takes -### out of the command line that a job is to record in its output.
func (j job) withoutDryRun() job {
	for i := 1; i < len(j); i++ {
		if j[i-1] == "-dwarf-debug-flags" || j[i-1] == "-record-command-line" {
			j[i] = strings.Replace(j[i], strings.Join(append([]string{" -###"}, colorFlags()...), " "), "", 1)
		}
	}
	return j
}

// without returns j less some flags, which are written as in frontOnly.
func (j job) without(flags ...string) (rest job) {
	from := 0
	for i, arg := range j.flags() {
		switch {
		case i < from: // the value of a flag that is left out
		case slices.Contains(flags, arg+" "):
			rest, from = append(rest, j[from:i]...), min(i+2, len(j))
		case slices.Contains(flags, arg) || slices.ContainsFunc(flags, func(flag string) bool { return isInFamily(arg, flag) }):
			rest, from = append(rest, j[from:i]...), i+1
		}
	}
	return append(rest, j[from:]...)
}

// isInFamily reports whether a pattern such as "-fsanitize*" covers a flag.
func isInFamily(flag, pattern string) bool {
	prefix, isFamily := strings.CutSuffix(pattern, "*")
	return isFamily && strings.HasPrefix(flag, prefix)
}

// front returns the half of j that writes simplified IR to a file. Of several actions or outputs, clang takes the last.
func (j job) front(output string) job {
	front := append(j.without(actions...).without(backOnly...), "-emit-llvm-bc", "-o", output)
	if j.optimizes() {
		front = append(front, "-flto=thin") // stops short of the vectorizer
	}
	return front
}

// back returns the half of j that reads IR from standard input. It lacks the source,
// so it can neither quote that nor know where a warning is turned off; see [call.compile].
func (j job) back() job {
	flags := j[:len(j)-len([]string{"-x", "LANGUAGE", "INPUT"})]
	back := flags.without(frontOnly...).without("-Werror*", "-fcolor-diagnostics", "-v")
	if j.has(contextSensitiveProfile) {
		back = append(back, contextSensitiveProfile)
		if path := j.last("-fprofile-instrument-path="); path != "" {
			back = append(back, path)
		}
	}
	return append(back, "-Wno-unknown-warning-option", "-fno-caret-diagnostics", "-x", "ir", "-")
}

// whole returns j as it is, but for its results, which it leaves in one file.
func (j job) whole(output string) job {
	return append(j.without(sideOutputs...).without("-opt-record-file ", "-Rpass*"), "-o", output)
}
