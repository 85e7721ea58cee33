//go:build linux && (amd64 || arm64)

package sandbox

import (
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A rule allows a system call whose arguments meet all the conditions.
type rule struct {
	call       uint32
	conditions []condition
}

// A condition holds if an argument's low 32 bits, under the mask, equal the value.
// The kernel ignores the high bits of each argument that is tested here.
type condition struct{ argument, mask, value uint32 }

func allow(call uint32, conditions ...condition) rule { return rule{call, conditions} }

func is(argument, value uint32) condition   { return condition{argument, ^uint32(0), value} }
func lacks(argument, bits uint32) condition { return condition{argument, bits, 0} }

// Offsets in the kernel's seccomp_data, on a little-endian machine.
const (
	callOffset      = 0
	archOffset      = 4
	argumentsOffset = 16
)

func load(offset uint32) bpf.Instruction { return bpf.LoadAbsolute{Off: offset, Size: 4} }

func deny(errno unix.Errno) bpf.Instruction {
	return bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}
}

// compile returns code that allows the call, or else falls through.
func (r rule) compile() []bpf.Instruction {
	const conditionLength = 3
	skipUnless := func(value uint32, conditionsLeft int) bpf.Instruction {
		return bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: value, SkipTrue: uint8(conditionsLeft*conditionLength + 1)}
	}
	code := []bpf.Instruction{skipUnless(r.call, len(r.conditions))}
	for i, c := range r.conditions {
		code = append(code,
			load(argumentsOffset+8*c.argument),
			bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: c.mask},
			skipUnless(c.value, len(r.conditions)-i-1))
	}
	code = append(code, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW})
	if len(r.conditions) > 0 {
		code = append(code, load(callOffset))
	}
	return code
}

// installFilter makes every system call that no rule allows fail, for this thread and all that come from it.
func installFilter(rules []rule) error {
	code := []bpf.Instruction{
		load(archOffset),
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: auditArch, SkipTrue: 1},
		deny(unix.EPERM),
		load(callOffset),
	}
	for _, r := range rules {
		code = append(code, r.compile()...)
	}
	code = append(code,
		// The flags of clone3 are out of a filter's sight. Told that it does not exist, libc uses clone.
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: unix.SYS_CLONE3, SkipTrue: 1},
		deny(unix.ENOSYS),
		deny(unix.EPERM))

	raw, err := bpf.Assemble(code)
	if err != nil {
		return err
	}
	filter := make([]unix.SockFilter, len(raw))
	for i, in := range raw {
		filter[i] = unix.SockFilter{Code: in.Op, Jt: in.Jt, Jf: in.Jf, K: in.K}
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program)))
	return asError(errno)
}
