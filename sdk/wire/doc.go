// Package wire is the protocol between the host and a plugin. Neither it nor any
// package below it is for plugin authors, and all may change in any release: they
// are exported only because the host cannot import the SDK's internal packages.
package wire
