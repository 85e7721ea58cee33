package ir

import (
	"cmp"
	"slices"
	"strings"
)

// fixedAttachments are the kinds of attachment that LLVM knows, in the order of its numbers for them.
var fixedAttachments = strings.Fields(`
	dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope noalias nontemporal
	llvm.mem.parallel_loop_access nonnull dereferenceable dereferenceable_or_null make.implicit
	unpredictable invariant.group align llvm.loop type section_prefix absolute_symbol associated
	callees irr_loop llvm.access.group callback llvm.preserve.access.index vcall_visibility noundef
	annotation nosanitize func_sanitize exclude memprof callsite kcfi_type pcsections DIAssignID
	coro.outside.frame mmra noalias.addrspace callee_type nofree captures alloc_token implicit.ref`)

// FixedAttachments returns the kinds of attachment that LLVM knows, in the order of its numbers for them.
func FixedAttachments() []string { return slices.Clone(fixedAttachments) }

// attachmentRank is a kind's place among attachments. The kinds that LLVM does not know share the last.
func attachmentRank(kind string) int {
	if rank := slices.Index(fixedAttachments, kind); rank >= 0 {
		return rank
	}
	return len(fixedAttachments)
}

func compareAttachments(a, b Attachment) int {
	return cmp.Compare(attachmentRank(a.Kind), attachmentRank(b.Kind))
}

// sortedAttachments returns attachments, or a copy, in the order that they are written and numbered.
func sortedAttachments(attachments []Attachment) []Attachment {
	if slices.IsSortedFunc(attachments, compareAttachments) {
		return attachments
	}
	return slices.SortedStableFunc(slices.Values(attachments), compareAttachments)
}
