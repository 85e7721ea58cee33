package llvmtest

import "testing"

func TestExecute(t *testing.T) {
	const program = `
@text = constant [3 x i8] c"hi\00"
declare i32 @puts(ptr)
define i32 @main() {
  call i32 @puts(ptr @text)
  ret i32 7
}`
	got := Execute(t, Run(t, program, "opt", "-S"))
	if want := (Result{Stdout: "hi\n", ExitCode: 7}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
