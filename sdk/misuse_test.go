package sdk_test

import (
	"fmt"
	"reflect"
	"runtime"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/passtest"
)

// fatalRecorder keeps the message that would have ended a test.
type fatalRecorder struct {
	testing.TB
	message string
}

func (r *fatalRecorder) Fatal(args ...any) {
	r.message = fmt.Sprint(args...)
	runtime.Goexit()
}

// complaint returns what passtest says against a pass.
func complaint(t *testing.T, pass sdk.AnyPass) string {
	recorder, done := &fatalRecorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		passtest.Apply(recorder, twoFunctions, pass)
	}()
	<-done
	return recorder.message
}

func TestKeptPointerIsCaught(t *testing.T) {
	for name, pointer := range map[string]func(*ir.Function) any{
		"function":    func(f *ir.Function) any { return f },
		"block":       func(f *ir.Function) any { return f.Entry() },
		"instruction": func(f *ir.Function) any { return f.Entry().First() },
		"argument":    func(f *ir.Function) any { return f.Args()[0] },
	} {
		t.Run(name, func(t *testing.T) {
			var kept any
			wantContains(t, complaint(t, functionPass(func(_ *sdk.Pass, f *ir.Function) { kept = pointer(f) })), "kept a pointer into @second")
			runtime.KeepAlive(kept)
		})
	}
	var global *ir.Global
	if text := complaint(t, functionPass(func(_ *sdk.Pass, f *ir.Function) { global = f.Global })); text != "" || global == nil {
		t.Errorf("a global may be kept, but: %s", text)
	}
}

func TestFunctionPassCannotEditTheModule(t *testing.T) {
	for want, edit := range map[string]func(*ir.Function){
		"@first: a function pass changed the properties of @first": func(f *ir.Function) { f.Linkage = ir.InternalLinkage },
		"changed the properties of @unused":                        func(f *ir.Function) { f.Module().Global("unused").IsConstant = true },
		"replaced the body of @second":                             func(f *ir.Function) { f.Module().Global("second").SetBody(nil) },
		"changed the module's header":                              func(f *ir.Function) { f.Module().Asm = "nop\n" },
		"changed the properties of @hook":                          func(f *ir.Function) { f.Module().Declare("hook", f.ValueType, nil).DSOLocal = true },
		"may add a global only with Declare":                       func(f *ir.Function) { f.SetName("other") },
	} {
		wantContains(t, complaint(t, functionPass(func(_ *sdk.Pass, f *ir.Function) { edit(f) })), want)
	}
}

func TestEveryPropertyIsWatched(t *testing.T) {
	for i := range reflect.TypeFor[ir.Properties]().NumField() {
		var g ir.Global
		field := reflect.ValueOf(&g.Properties).Elem().Field(i)
		if field.Kind() == reflect.Struct {
			field = field.Field(0)
		}
		switch field.Kind() {
		case reflect.Bool:
			field.SetBool(true)
		case reflect.String:
			field.SetString("x")
		case reflect.Pointer:
			field.Set(reflect.New(field.Type().Elem()))
		case reflect.Slice:
			field.Set(reflect.MakeSlice(field.Type(), 1, 1))
		default:
			field.SetUint(1)
		}
		if g.CheckUnedited(new(ir.Properties)) == nil {
			t.Errorf("a change to %s goes unnoticed", reflect.TypeFor[ir.Properties]().Field(i).Name)
		}
	}
}
