package ir

// Linkage says how the linker treats a global.
type Linkage uint8

// The linkages.
const (
	ExternalLinkage Linkage = iota
	AvailableExternallyLinkage
	LinkOnceLinkage
	LinkOnceODRLinkage
	WeakLinkage
	WeakODRLinkage
	AppendingLinkage
	InternalLinkage
	PrivateLinkage
	ExternWeakLinkage
	CommonLinkage
)

var linkageWords = []string{
	"external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
	"appending", "internal", "private", "extern_weak", "common",
}

func (l Linkage) String() string { return spell(linkageWords, l) }

// LookupLinkage returns the linkage that word spells.
func LookupLinkage(word string) (Linkage, bool) { return lookupSpelling[Linkage](linkageWords, word) }

// IsLocal reports whether no other module can name the global.
func (l Linkage) IsLocal() bool { return l == InternalLinkage || l == PrivateLinkage }

// IsInterposable reports whether the linker may choose a definition that means something else.
func (l Linkage) IsInterposable() bool {
	return l == LinkOnceLinkage || l == WeakLinkage || l == ExternWeakLinkage || l == CommonLinkage
}

// Visibility says who sees a global outside its shared object.
type Visibility uint8

// The visibilities.
const (
	DefaultVisibility Visibility = iota
	HiddenVisibility
	ProtectedVisibility
)

var visibilityWords = []string{"default", "hidden", "protected"}

func (v Visibility) String() string { return spell(visibilityWords, v) }

// LookupVisibility returns the visibility that word spells.
func LookupVisibility(word string) (Visibility, bool) {
	return lookupSpelling[Visibility](visibilityWords, word)
}

// DLLStorage says whether a global crosses a DLL's boundary.
type DLLStorage uint8

// The DLL storage classes.
const (
	NoDLLStorage DLLStorage = iota
	DLLImport
	DLLExport
)

var dllStorageWords = []string{"", "dllimport", "dllexport"}

func (s DLLStorage) String() string { return spell(dllStorageWords, s) }

// LookupDLLStorage returns the storage class that word spells.
func LookupDLLStorage(word string) (DLLStorage, bool) {
	return lookupSpelling[DLLStorage](dllStorageWords, word)
}

// A TLSModel says whether a global is thread-local, and how it is reached.
type TLSModel uint8

// The TLS models.
const (
	NotThreadLocal TLSModel = iota
	GeneralDynamicTLS
	LocalDynamicTLS
	InitialExecTLS
	LocalExecTLS
)

var tlsModelWords = []string{"", "", "localdynamic", "initialexec", "localexec"}

// String returns the word in thread_local(...), which is empty for the general model.
func (t TLSModel) String() string { return spell(tlsModelWords, t) }

// LookupTLSModel returns the model that word spells.
func LookupTLSModel(word string) (TLSModel, bool) {
	return lookupSpelling[TLSModel](tlsModelWords, word)
}

// UnnamedAddr says where the address of a global does not matter.
type UnnamedAddr uint8

// The degrees of unnamed_addr.
const (
	NamedAddr UnnamedAddr = iota
	GlobalUnnamedAddr
	LocalUnnamedAddr
)

var unnamedAddrWords = []string{"", "unnamed_addr", "local_unnamed_addr"}

func (u UnnamedAddr) String() string { return spell(unnamedAddrWords, u) }

// LookupUnnamedAddr returns the degree that word spells.
func LookupUnnamedAddr(word string) (UnnamedAddr, bool) {
	return lookupSpelling[UnnamedAddr](unnamedAddrWords, word)
}

// A Comdat is a group of globals that the linker keeps or drops together. The zero Comdat is none.
type Comdat struct {
	Name      string
	Selection ComdatSelection
}

// ComdatSelection says how the linker chooses among comdats of one name.
type ComdatSelection uint8

// The selection kinds.
const (
	ComdatAny ComdatSelection = iota
	ComdatExactMatch
	ComdatLargest
	ComdatNoDeduplicate
	ComdatSameSize
)

var comdatWords = []string{"any", "exactmatch", "largest", "nodeduplicate", "samesize"}

func (s ComdatSelection) String() string { return spell(comdatWords, s) }

// LookupComdatSelection returns the selection kind that word spells.
func LookupComdatSelection(word string) (ComdatSelection, bool) {
	return lookupSpelling[ComdatSelection](comdatWords, word)
}

// Sanitizers holds what a variable asks of the sanitizers.
type Sanitizers uint8

// The requests, in the order they are written.
const (
	NoSanitizeAddress Sanitizers = 1 << iota
	NoSanitizeHWAddress
	SanitizeMemtag
	SanitizeAddressDynInit
)
