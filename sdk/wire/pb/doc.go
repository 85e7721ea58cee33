// Package pb is the code generated from passhost.proto. Like package wire, it
// is not for plugin authors.
package pb
