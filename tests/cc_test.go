//go:build linux

package tests

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// likeClang are scripts that must do the same whether $CC is clang or passhost cc
// clang: print the same, end the same, and leave files of the same names.
var likeClang = []struct{ name, script, prints string }{
	{"compile and link", `$CC -O2 sums.c table.c -o p; ./p`, "step 3"},
	{"no optimization", `$CC -c sums.c table.c; $CC sums.o table.o; cksum table.o; ./a.out`, "step 3"},
	{"assembly", `$CC -O2 -S sums.c; $CC -Os -S table.c -o - >t.s; $CC sums.s t.s; ./a.out`, "step 3"},
	{"IR", `$CC -O1 -S -emit-llvm sums.c; $CC -O2 -c -emit-llvm table.c; grep source_filename sums.ll
		grep -c LTO sums.ll || $CC -O2 sums.ll table.bc; ./a.out`, "step 3"},
	{"standard input", `$CC -O2 -x c -c - -o t.o <table.c; $CC sums.c t.o; ./a.out`, "step 3"},
	{"nothing to compile", `$CC --version; $CC -dumpmachine; $CC -E table.h -dM | cksum; $CC -MM sums.c; $CC -fsyntax-only sums.c
		$CC table.h; $CC -### -c table.c 2>&1 | grep -c cc1; $CC`, "no input files"},
	{"dependencies", `$CC -O2 -MMD -MP -c sums.c; $CC -MD -MF deps -MT 'a b' -c table.c -o t.o; cat sums.d deps`, "sums.o: sums.c table.h"},
	{"response file", `printf '%s\n' -O2 '-DTEXT="\"a $b\\\\n\""' '"my file.c"' >args
		printf '#include <stdio.h>\nint main(void) { puts(TEXT); }' >'my file.c'; $CC @args; ./a.out`, "a $b"},
	{"warnings", `$CC -O2 -Wall -Wextra -Wmissing-prototypes -Wpadded -Wnonsense -lm -fcolor-diagnostics -c sums.c`, "generated"},
	{"one bad source", `echo 'int f( {' >bad.c; touch bad.o; $CC -O2 -c bad.c table.c || $CC -O2 bad.c sums.c`, "error: expected"},
	{"bad command", `$CC -c missing.c table.c || $CC -fnonsense -c table.c`, "unknown argument"},
	{"link error", `$CC -O2 sums.c 2>errors || tail -1 errors`, "linker command failed"},
	{"late warning", `$CC -O2 -Wframe-larger-than=8 -c sums.c; $CC -O2 -Wframe-larger-than=8 -Werror -c sums.c`, "stack frame size"},
	{"late warning turned off", `printf '#pragma clang diagnostic ignored "-Wframe-larger-than"\n#include "sums.c"' >quiet.c
		$CC -O2 -Wframe-larger-than=8 -Werror -c quiet.c; echo built`, "built"},
	{"late error", `echo 'void f(void) { asm("nonsense"); }' | $CC -O2 -x c -c - -o f.o`, "<stdin>:1:20: error"},
	{"debug info", `$CC -O2 -g -gsplit-dwarf -grecord-command-line -c table.c
		llvm-dwarfdump-22 table.dwo | grep -E 'DW_AT_name|DW_AT_producer' | sort -u`, "table_fill"},
	{"side outputs", `$CC -O2 -c table.c -fstack-usage -ftime-trace -fsave-optimization-record -MJ entry.json --serialize-diagnostics d.dia
		cut -f1 table.su; grep -c '"file": "table.c"' entry.json; grep -o 'Pass: *\(loop-vectorize\|gvn\)' table.opt.yaml | sort -u`, "loop-vectorize"},
	{"temporaries", `$CC -O2 -save-temps sums.c table.c; ./a.out`, "step 3"},
	{"shared library", `$CC -O2 -fPIC -shared table.c -o libt.so; $CC -O2 sums.c ./libt.so; ./a.out`, "step 3"},
	{"ThinLTO", `$CC -O2 -flto=thin -c table.c; llvm-dis-22 table.o -o - | grep -c 'gv: (name: "table'
		$CC -O2 -flto=thin -fuse-ld=lld sums.c table.o; ./a.out`, "step 3"},
	{"full LTO with CFI", `$CC -O2 -flto -fsanitize=cfi -fvisibility=hidden -fuse-ld=lld digits.cpp parser.cpp -lstdc++; ./a.out`, "caught"},
	{"address sanitizer", `for O in -O0 -O2; do $CC $O -fsanitize=address -S -emit-llvm table.c -o - | grep -c 'define.*asan.module_ctor'; done
		$CC -O2 -fsanitize=address,undefined sums.c table.c; ./a.out 1000 2>&1 | grep -o 'ERROR: [A-Za-z: -]*'`, "heap-buffer-overflow"},
	{"fuzzer coverage", `$CC -O2 -fsanitize-coverage=trace-pc-guard -S table.c -o - | grep -c '^sancov.module_ctor'`, "1"},
	{"gcov", `$CC -O2 --coverage sums.c table.c; ./a.out || llvm-cov-22 gcov -t a-table.gcda`, "1998:"},
	{"source coverage", `$CC -O2 -fprofile-instr-generate -fcoverage-mapping sums.c table.c
		./a.out || llvm-profdata-22 merge default.profraw -o p; llvm-cov-22 show a.out -instr-profile=p table.c`, "1.99k|"},
	{"profiles", `$CC -O2 -fprofile-generate sums.c table.c; LLVM_PROFILE_FILE=raw ./a.out || llvm-profdata-22 merge raw -o p
		llvm-profdata-22 show --all-functions --counts p; $CC -O2 -fprofile-use=p -fcs-profile-generate -Werror sums.c table.c
		LLVM_PROFILE_FILE=raw ./a.out || llvm-profdata-22 show --showcs raw | grep 'Total functions'`, "Block counts"},
	{"other targets", `for target in aarch64-linux-gnu wasm32 x86_64-windows-msvc arm64-apple-macos riscv32-elf; do
		echo 'int f(int x) { return x * 9; }' | $CC -O2 --target=$target -x c -c - -o f.o; llvm-objdump-22 -d f.o; done`, "sh"},
	{"values that look like flags", `echo 'int f(void) { return 1; }' >f.c
		$CC -O2 --target=riscv64 -march=rv64gc -MD -MT -S -c f.c -o -v; cat ./-v.d; llvm-readelf-22 -A ./-v`, "-S: f.c"},
}

func TestWrapperIsLikeClang(t *testing.T) {
	t.Parallel()
	for _, test := range likeClang {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			outcome := func(compiler string) string {
				p := newProject(t, "CC="+compiler)
				p.needFile("/usr/lib/llvm-22/lib/clang/22/lib/*/libclang_rt.profile*")
				result := p.try("mkdir tmp; export TMPDIR=$PWD/tmp; (" + test.script + ") 2>&1 & wait $! || echo exit $?; find . | sort")
				return strings.ReplaceAll(result.Stdout, p.dir, ".")
			}
			want := outcome("clang-22")
			if !strings.Contains(want, test.prints) {
				t.Fatalf("plain clang does not print %q:\n%s", test.prints, want)
			}
			if diff := cmp.Diff(want, outcome("passhost cc clang-22")); diff != "" {
				t.Errorf("(-clang +passhost)\n%s", diff)
			}
		})
	}
}
