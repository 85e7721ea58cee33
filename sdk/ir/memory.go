package ir

// MemoryEffects says how a function may access each [MemoryLocation]. It is
// the argument of the memory attribute, in LLVM's encoding.
type MemoryEffects uint32

// MemoryAccess is a set of ways to access memory.
type MemoryAccess uint8

// The kinds of access.
const (
	AccessNone MemoryAccess = iota
	AccessRead
	AccessWrite
	AccessReadWrite
)

// MemoryLocation is a class of memory that [MemoryEffects] tells apart.
type MemoryLocation uint8

// The memory locations. OtherMem is whatever the others do not cover.
const (
	ArgMem MemoryLocation = iota
	InaccessibleMem
	ErrnoMem
	OtherMem
	TargetMem0
	TargetMem1
	memoryLocations
)

// The effects that treat all locations alike.
const (
	MemoryNone      MemoryEffects = 0
	MemoryRead      MemoryEffects = 0x555
	MemoryWrite     MemoryEffects = 0xaaa
	MemoryReadWrite               = MemoryRead | MemoryWrite
)

var memoryLocationWords = newKeywords("memory location", "", []keyword{
	{"argmem", uint64(ArgMem)},
	{"inaccessiblemem", uint64(InaccessibleMem)},
	{"errnomem", uint64(ErrnoMem)},
	{"target_mem0", uint64(TargetMem0)},
	{"target_mem1", uint64(TargetMem1)},
})

// LookupMemoryLocation returns the location that a keyword such as "argmem" names.
func LookupMemoryLocation(name string) (MemoryLocation, bool) {
	location, ok := memoryLocationWords.Lookup(name)
	return MemoryLocation(location), ok
}

// Everywhere returns the effects that allow this access to every location.
func (a MemoryAccess) Everywhere() MemoryEffects { return MemoryRead * MemoryEffects(a) }

// Access returns the access allowed to one location.
func (e MemoryEffects) Access(location MemoryLocation) MemoryAccess {
	return MemoryAccess(e>>(2*location)) & AccessReadWrite
}

// With returns the effects with the access to one location replaced.
func (e MemoryEffects) With(location MemoryLocation, access MemoryAccess) MemoryEffects {
	shift := 2 * location
	return e&^(MemoryEffects(AccessReadWrite)<<shift) | MemoryEffects(access)<<shift
}

// Reads reports whether any location may be read.
func (e MemoryEffects) Reads() bool { return e&MemoryRead != 0 }

// Writes reports whether any location may be written.
func (e MemoryEffects) Writes() bool { return e&MemoryWrite != 0 }
