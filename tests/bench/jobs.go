package main

// job is one task that passhost and an LLVM tool both do.
type job struct {
	name         string
	inputs       []string // names in recipes
	tool         string
	theirs, ours []string // flags, to which "INPUT -o OUTPUT" is added
}

var (
	large = []string{
		"postgres.ll", "libclc.ll", "stb-O0-g.ll", "stb-O2-g.ll", "json-O1-g.ll", "eigen-O0-g.ll", "words-O0-g.ll", "words-O2-g.ll",
	}
	small = []string{"kernels-O2.ll"}

	printCosts = []string{"-passes=print<cost-model>", "-disable-output"}
)

// jobs are the rows of the table.
var jobs = []job{
	textPasses("verify", large),
	bitcodePasses("bitcode", "verify"),
	textPasses("mem2reg", large),
	textPasses("instnamer", large), // changes every function, so the process boundary costs its most
	bitcodePasses("bitcode instnamer", "instnamer"),
	{name: "riscv-copyelim", inputs: machineInputs, tool: "llc", theirs: []string{"-run-pass=riscv-copyelim"}, ours: []string{"-passes=riscv-copyelim"}},
	textPasses("scalarizer", large),
	textPasses("irce", large),
	// opt has no DirectX passes here, so it does only one step of the four.
	{name: "dxil pipeline", inputs: []string{"tiles-O3.ll"}, tool: "opt", theirs: []string{"-S", "-passes=scalarizer<load-store>"}, ours: []string{"-S"}},
	{name: "print<cost-model>", inputs: []string{"stb-rv64gc.ll", "stb-rv64gcv.ll"}, tool: "opt", theirs: printCosts, ours: printCosts},
	textPasses("verify", small),
	textPasses("mem2reg", small), // start-up with one plugin
	textPasses("irce", small),    // and with cost queries
}

// textPasses is the job of running a pipeline from text to text, beside opt.
func textPasses(pipeline string, inputs []string) job {
	flags := []string{"-S", "-passes=" + pipeline}
	return job{name: pipeline, inputs: inputs, tool: "opt", theirs: flags, ours: flags}
}

// bitcodePasses is the job of running a pipeline on the large inputs from bitcode to bitcode, beside opt.
func bitcodePasses(name, pipeline string) job {
	flags := []string{"-passes=" + pipeline}
	return job{name: name, inputs: asBitcode(large), tool: "opt", theirs: flags, ours: flags}
}
