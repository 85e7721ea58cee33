// Package analysis answers the questions that many passes ask of a function:
// which loops it has, which way its branches tend to go, and which bits and
// values an integer can have. Nothing here changes the IR. How integers change
// from one iteration to the next is the subject of package scev.
//
// A fact about a value holds unless that value is poison.
package analysis
