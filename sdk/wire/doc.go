// Package wire is the protocol between the host and a plugin. It is not for
// plugin authors, and may change in any release: it is exported only because
// the host cannot import the SDK's internal packages.
package wire
