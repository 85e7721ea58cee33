package config

import "testing"

// The full forms are those that opt gives.
func TestNormalizeTriple(t *testing.T) {
	for short, want := range map[string]string{
		"":                               "",
		"riscv64":                        "riscv64",
		"riscv64-linux":                  "riscv64-unknown-linux",
		"riscv64-linux-gnu":              "riscv64-unknown-linux-gnu",
		"riscv32-elf":                    "riscv32-unknown-unknown-elf",
		"riscv32-unknown-elf":            "riscv32-unknown-unknown-elf",
		"arm-none-eabi":                  "arm-unknown-none-eabi",
		"aarch64-none-linux-gnu":         "aarch64-none-linux-gnu",
		"aarch64-linux-android21":        "aarch64-unknown-linux-android21",
		"amdgcn--amdhsa":                 "amdgcn-unknown-amdhsa",
		"x86_64--":                       "x86_64-unknown-unknown",
		"x86_64-foo":                     "x86_64-foo",
		"x86_64-w64-mingw32":             "x86_64-w64-windows-gnu",
		"x86_64-pc-win32":                "x86_64-pc-windows-msvc",
		"x86_64-windows-gnu":             "x86_64-unknown-windows-gnu",
		"i686-pc-cygwin":                 "i686-pc-windows-cygnus",
		"dxil-pc-shadermodel6.3-compute": "dxilv1.3-pc-shadermodel6.3-compute",
	} {
		if got := normalizeTriple(short); got != want || normalizeTriple(want) != want {
			t.Errorf("%q gives %q, want %q", short, got, want)
		}
	}
}
