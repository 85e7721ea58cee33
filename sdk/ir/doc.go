// Package ir is LLVM 22's intermediate representation, structured and lossless.
//
// It is shaped by two needs: a pass author wants plain pointers, and a function
// has to cross a process boundary for next to nothing. So a body is packed at
// rest and pointers while working. A [Body] is a run of 32-bit words, which is
// also its wire form; [Global.Open] unpacks it into a reused arena as a
// [Function] of [Block]s and [Instruction]s, and [Function.Close] packs it again
// if it changed. Those pointers die at Close.
//
// Everything that outlives a body is an [Entity] of its [Module]. Types,
// constants, attributes and uniqued metadata are interned and immutable, so ==
// compares them, and their constructors may be called from any goroutine. A
// Function belongs to one goroutine at a time.
//
// Constructors do not check types. The verifier does, once, for every source of IR.
//
// # Names that may change
//
// Go makes this package export what the host, the readers, the verifier and the
// wire need of it. A pass has no use for those names, and they are outside the
// SDK's promise of compatibility:
//
//   - the link between processes: [Link], [NewLink], [NewMirror], [Remote], [Encoder],
//     [Records], [Decoded], [Definition], [ModuleEdit], [LearnOpcode], [Global.CheckUnedited],
//     [Global.OpenUntrusted] and [Module.ListDeclarations];
//   - bodies at rest: [Body], [Global.Body], [Global.SetBody] and [Function.Pack];
//   - the readers' hooks: [FixedAttachments], [Module.ForwardNodes], [Metadata.Define], [Module.UniqueNodes],
//     [Module.UniqueTable], [Module.NewGlobal], [Module.AddGlobals], [Global.List],
//     [Block.SetToken], [Function.TrustNames] and [Function.UniqueNames];
//   - the verifier's marks: [Verified] and [MarkVerified].
package ir
