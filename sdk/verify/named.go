package verify

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// namedMetadata checks the lists that mean something to LLVM, other than those of debug information.
func (c *checker) namedMetadata() {
	for _, named := range c.mod.NamedMetadata {
		c.named = named.Name
		c.require(named.Name != "", "named metadata needs a name")
		for _, c.node = range named.Nodes {
			c.require(c.node.IsNode(), "named metadata can only list nodes")
			if named.Name == "llvm.ident" || named.Name == "llvm.commandline" {
				c.require(len(c.node.Operands()) == 1 && isString(c.node.Operand(0)),
					"each node of this list must hold one string")
			}
		}
	}
	c.named = "llvm.module.flags"
	c.moduleFlags(c.mod.Named(c.named))
	c.named, c.node = "", nil
}

// How the linker merges a module flag.
const (
	mergeError = iota + 1
	mergeWarning
	mergeRequire
	mergeOverride
	mergeAppend
	mergeAppendUnique
	mergeMax
	mergeMin
)

var integerFlags = []string{"wchar_size", "SemanticInterposition"}

func (c *checker) moduleFlags(flags []*ir.Metadata) {
	values := map[string]*ir.Metadata{}
	var requirements []*ir.Metadata
	for _, c.node = range flags {
		flag := c.node
		c.require(len(flag.Operands()) == 3 && isInteger(flag.Operand(0)) && isString(flag.Operand(1)),
			"a module flag is a behaviour, a name and a value")
		name, value := flag.Operand(1).Text(), flag.Operand(2)
		switch literal(flag.Operand(0).Constant()) {
		case mergeError, mergeWarning, mergeOverride:
		case mergeRequire:
			c.require(len(value.Operands()) == 2 && isString(value.Operand(0)),
				"a required flag is given as its name and its value")
			requirements = append(requirements, flag)
			continue
		case mergeAppend, mergeAppendUnique:
			c.require(value.IsNode(), "the value of an appending flag must be a node")
		case mergeMax:
			c.require(isInteger(value), "the value of a max flag must be an integer")
		case mergeMin:
			c.require(isInteger(value) && !value.Constant().Bits().IsNegative(),
				"the value of a min flag must be an integer, and not negative")
		default:
			c.fail("unknown behaviour of a module flag")
		}
		if _, taken := values[name]; taken {
			c.fail("the module has two flags named %q", name)
		}
		values[name] = value
		if slices.Contains(integerFlags, name) && !isInteger(value) {
			c.fail("the module flag %q must be an integer", name)
		}
	}
	for _, c.node = range requirements {
		name, want := c.node.Operand(2).Operand(0).Text(), c.node.Operand(2).Operand(1)
		if got, ok := values[name]; !ok || got != want {
			c.fail("the module flag %q does not have the value that is required of it", name)
		}
	}
}
