package config

import (
	"cmp"
	"slices"
	"strings"
)

// The words by which LLVM knows the parts of a triple after its architecture. A system or an environment may go on
// with a version or a variant.
const (
	vendors = "amd apple csr fsl ibm img intel mesa meta mti nvidia oe pc scei sie suse"
	systems = "aix amdhsa amdpal bridgeos cheriotrtos cuda cygwin darwin dragonfly driverkit elfiamcu emscripten freebsd " +
		"fuchsia haiku hermit hurd ios kfreebsd linux liteos lv2 macos managarm mesa3d mingw netbsd nvcl openbsd ps4 ps5 " +
		"rtems serenity shadermodel solaris tvos uefi visionos vulkan wasi watchos win32 windows xros zos"
	environments = "amplification android anyhit callable closesthit coff code16 compute coreclr cygnus domain eabi elf " +
		"geometry gnu hull intersection itanium library llvm macabi macho mesh miss mlibc msvc musl ohos opencl pixel " +
		"raygeneration simulator vertex wasm xcoff"
)

// The places in a triple.
const (
	architecture = iota
	vendor
	system
	environment
)

func placeOf(part string) (place int, known bool) {
	begins := func(word string) bool { return strings.HasPrefix(part, word) }
	switch {
	case slices.Contains(strings.Fields(vendors), part):
		return vendor, true
	case slices.ContainsFunc(strings.Fields(systems), begins):
		return system, true
	}
	return environment, slices.ContainsFunc(strings.Fields(environments), begins)
}

// normalizeTriple spells out a triple that begins with its architecture, as opt does with -mtriple:
// riscv64-linux-gnu is riscv64-unknown-linux-gnu.
func normalizeTriple(triple string) string {
	if triple == "" {
		return ""
	}
	parts := strings.Split(triple, "-")
	for i := vendor; i < len(parts); i++ {
		if place, known := placeOf(parts[i]); known && place > i {
			parts = slices.Insert(parts, i, make([]string, place-i)...)
		}
	}
	if len(parts) == environment+1 && parts[vendor] == "none" && parts[system] == "" {
		parts[vendor], parts[system] = "", "none"
	}
	for i, part := range parts {
		parts[i] = cmp.Or(part, "unknown")
	}
	if len(parts) > system {
		parts = spellSystem(parts)
	}
	return strings.Join(parts, "-")
}

// spellSystem writes out what the name of a system implies.
func spellSystem(parts []string) []string {
	windows := func(environment string) []string { return append(parts[:system], "windows", environment) }
	switch name := parts[system]; {
	case strings.HasPrefix(name, "mingw"):
		return windows("gnu")
	case strings.HasPrefix(name, "cygwin"):
		return windows("cygnus")
	case (name == "win32" || name == "windows") && len(parts) == system+1:
		return windows("msvc")
	case name == "win32":
		parts[system] = "windows"
	case strings.HasPrefix(name, "shadermodel6.") && parts[architecture] == "dxil" && !strings.HasSuffix(name, "x"):
		parts[architecture] = "dxilv1." + strings.TrimPrefix(name, "shadermodel6.")
	}
	return parts
}
