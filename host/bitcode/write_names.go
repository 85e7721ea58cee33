package bitcode

import "github.com/passhost/passhost/sdk/ir"

// A nameTable numbers names in the order that they are added.
type nameTable struct {
	names   []string
	numbers map[string]uint64
}

func (t *nameTable) add(names ...string) {
	if t.numbers == nil {
		t.numbers = map[string]uint64{}
	}
	for _, name := range names {
		if _, listed := t.numbers[name]; !listed {
			t.numbers[name] = uint64(len(t.names))
			t.names = append(t.names, name)
		}
	}
}

// numberOf returns the number of a name. If it has none yet, it is appended to novel.
func (t *nameTable) numberOf(name string, novel *[]string) uint64 {
	number, known := t.numbers[name]
	if !known {
		*novel = append(*novel, name)
	}
	return number
}

// novelNames are the names that some functions use and the module's tables lack.
type novelNames struct {
	syncScopes, bundleTags []string
	kinds                  [][]string // those of each list of attachments, in its order
}

func (n *novelNames) isEmpty() bool { return len(n.syncScopes)+len(n.bundleTags)+len(n.kinds) == 0 }

func kindsOf(attachments []ir.Attachment) []string {
	kinds := make([]string, len(attachments))
	for i, a := range attachments {
		kinds[i] = a.Kind
	}
	return kinds
}

// addNames completes the module's tables of names.
func (w *writer) addNames(bodies []bodyPiece) {
	var lists [][]string
	for _, g := range w.mod.Globals() {
		if len(g.Attachments) > 0 && !g.HasBody() {
			lists = append(lists, kindsOf(g.Attachments))
		}
	}
	for i := range bodies {
		names := &bodies[i].novel
		w.syncScopes.add(names.syncScopes...)
		w.bundleTags.add(names.bundleTags...)
		lists = append(lists, names.kinds...)
	}
	w.kinds.addInOrder(lists)
}

// addInOrder adds the names in some lists so that each list is in the order of its numbers, as far as they agree.
// LLVM orders attachments by those numbers.
func (t *nameTable) addInOrder(lists [][]string) {
	before := map[string][]string{}
	for _, list := range lists {
		for i := 1; i < len(list); i++ {
			before[list[i]] = append(before[list[i]], list[i-1])
		}
	}
	var stack []string
	entered := map[string]bool{}
	for _, list := range lists {
		for _, name := range list {
			for stack = append(stack, name); len(stack) > 0; {
				top := stack[len(stack)-1]
				entered[top] = true
				if waiting := before[top]; len(waiting) == 0 {
					t.add(top)
					stack = stack[:len(stack)-1]
				} else if before[top] = waiting[1:]; !entered[waiting[0]] {
					stack = append(stack, waiting[0])
				}
			}
		}
	}
}
