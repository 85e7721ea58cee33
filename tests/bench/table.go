package main

import (
	"errors"
	"fmt"
	"log"
	"regexp"
)

// A table prints Markdown rows as they are measured, and its header before the first.
type table struct {
	match  *regexp.Regexp
	header string
}

// add measures and prints a row if its name matches. One that this machine cannot measure gets a message instead.
func (t *table) add(name string, measure func() (row string, err error)) error {
	if !t.match.MatchString(name) {
		return nil
	}
	row, err := measure()
	if errors.Is(err, errUnavailable) {
		log.Printf("%s: %v", name, err)
		return nil
	} else if err != nil {
		return err
	}
	fmt.Print(t.header, row)
	t.header = ""
	return nil
}
