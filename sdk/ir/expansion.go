package ir

// maxExpansion bounds the parts of a type or constant from a plugin, each counted as often as
// it is written. Sixty records, each a pair of the one before, would otherwise never finish printing.
const maxExpansion = 1 << 24

// checkExpansion refuses x if it is far larger as text than the records that define it.
func (d *decoder) checkExpansion(x Entity, depth int32) {
	if d.inHost() && depth > 1 && d.expansion(x) > maxExpansion+d.totalSize {
		panic(malformed("a type or constant is too large when written out"))
	}
}

func (d *decoder) expansion(x Entity) int64 {
	switch x := x.(type) {
	case *Type:
		if x.IsIdentified() { // written by name
			return 1
		}
		return expansionOf(d, x, x.elems)
	case *Constant:
		if x.kind == DataConst {
			return int64(x.typ.Len())
		}
		return expansionOf(d, x, x.ops)
	}
	return 1
}

func expansionOf[T Entity](d *decoder, whole T, parts []T) int64 {
	if len(parts) == 0 {
		return 1
	}
	if size, ok := d.expansions[whole]; ok {
		return size
	}
	size := int64(1)
	for _, part := range parts {
		size = min(size+d.expansion(part), 1<<40)
	}
	if d.expansions == nil {
		d.expansions = map[Entity]int64{}
	}
	d.expansions[whole] = size
	return size
}
