package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

var harmlessOldCalls []uint32

func oldOpenRules() []rule { return nil }
