//go:build !linux

package wire

func useHugePages(int) {}
