package asm

import (
	"strings"

	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/ir"
)

// ParseByTokens reads a module with the exact index only. It returns nil if the text has a fault.
func ParseByTokens(filename, text string) *ir.Module {
	text = strings.TrimPrefix(text, "\uFEFF")
	r := newReader(diag.Source{Name: filename, Text: text}, Options{}, index(text, (*lexer).skipToken))
	if r.read(); r.fault != nil {
		return nil
	}
	return r.mod
}
