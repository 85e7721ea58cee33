package main

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// addPrivate adds a variable that no other module sees. A name that is taken gets a suffix.
func addPrivate(m *ir.Module, name string, init *ir.Constant) *ir.Global {
	g := m.AddGlobal(ir.GlobalVariable, name, init.Type(), 0)
	g.Linkage, g.Init = ir.PrivateLinkage, init
	return g
}

// addString returns the address of a new C string.
func addString(m *ir.Module, text string) *ir.Constant {
	g := addPrivate(m, "calls.text", m.Bytes(text+"\x00"))
	g.IsConstant = true
	return g.Addr()
}

// define adds an internal function of one block that returns nothing.
func define(m *ir.Module, name string, params []*ir.Type, fill func(*ir.Builder, []*ir.Argument)) (*ir.Global, error) {
	g := m.AddGlobal(ir.GlobalFunction, name, ir.FunctionOf(m.Void(), params, false), 0)
	g.Linkage = ir.InternalLinkage
	f := g.Define()
	b := ir.AtEnd(f.AddBlock("entry"))
	fill(b, f.Args())
	b.Ret()
	return g, f.Close()
}

// addDestructor makes the program call a function as it exits, after its own destructors.
func addDestructor(m *ir.Module, function *ir.Global) {
	const name, priority = "llvm.global_dtors", 0
	entryType := m.Struct([]*ir.Type{m.Int(32), m.Pointer(0), m.Pointer(0)}, false)
	var entries []*ir.Constant
	list := m.Global(name)
	if list == nil {
		list = m.AddGlobal(ir.GlobalVariable, name, entryType, 0)
	} else if list.Init != nil {
		entryType, entries = list.ValueType.Elem(), slices.Clone(list.Init.Operands())
	}
	entry := []*ir.Constant{ir.ConstInt(m.Int(32), priority), function.Addr(), ir.Zero(m.Pointer(0))}
	entries = append(entries, ir.Aggregate(entryType, entry))
	list.Linkage, list.ValueType = ir.AppendingLinkage, ir.ArrayOf(uint64(len(entries)), entryType)
	list.Init = ir.Aggregate(list.ValueType, entries)
}
