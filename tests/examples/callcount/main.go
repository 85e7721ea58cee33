// This program is an example of an instrumentation plugin. A program that it
// has worked on prints, as it exits, how often each function was called.
//
//	go build
//	passhost -load-pass-plugin=./passhost-plugin-callcount -passes=count-calls testdata/fib.ll | lli-22
package main

import "github.com/passhost/passhost/sdk"

func main() {
	sdk.Serve(sdk.Plugin{Name: "callcount", Version: "1.0.0", Passes: sdk.Passes{countCalls}})
}
