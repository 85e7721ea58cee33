package dxil

import (
	"fmt"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/passtest"
	"github.com/passhost/passhost/sdk/tti"
)

func TestVectorsCostTheirLanes(t *testing.T) {
	first := &sdk.FunctionPass{Name: "first", UsesCosts: true, Run: func(pass *sdk.Pass, f *ir.Function) error {
		_, err := fmt.Fprint(pass.Output(), pass.Cost(tti.Throughput, f.Entry().First()))
		return err
	}}
	for instruction, want := range map[string]string{
		"add i32 %i, 1":                                                      "1",
		"add i64 1, 2":                                                       "2",
		"add i128 1, 2":                                                      "Invalid",
		"add <3 x i32> %v, %v":                                               "3",
		"sdiv <3 x i32> %v, %v":                                              "12",
		"add <vscale x 2 x i32> %s, %s":                                      "Invalid",
		"icmp eq <3 x i32> %v, %v":                                           "3",
		"select i1 true, <3 x i32> %v, <3 x i32> %v":                         "3",
		"sitofp <3 x i32> %v to <3 x float>":                                 "3",
		"bitcast <3 x i32> %v to <6 x i16>":                                  "6",
		"bitcast i32 %i to <1 x i32>":                                        "0",
		"bitcast <3 x i32> %v to i96":                                        "3",
		"load <3 x i32>, ptr null":                                           "3",
		"store <3 x i32> %v, ptr null":                                       "3",
		"getelementptr i32, ptr null, <3 x i32> %v":                          "3",
		"extractelement <3 x i32> %v, i32 1":                                 "0",
		"insertelement <3 x i32> %v, i32 0, i32 %i":                          "6",
		"shufflevector <3 x i32> %v, <3 x i32> %v, <2 x i32> <i32 4, i32 0>": "0",
		"call <3 x i32> @llvm.ctpop.v3i32(<3 x i32> %v)":                     "3",
		"call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %v)":               "3",
	} {
		source := "define void @f(i32 %i, <3 x i32> %v, <vscale x 2 x i32> %s) {\n  " + instruction + "\n  ret void\n}"
		if got := passtest.WithCostModel(costModel).Apply(t, source, first).Output; got != want {
			t.Errorf("%s costs %s, want %s", instruction, got, want)
		}
	}
}
