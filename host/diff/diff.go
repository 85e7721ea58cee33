// Package diff compares two versions of a function, line by line.
//
// [Lines] is the plain comparison that a patch shows. [Code] knows that IR renumbers
// its values, so that deleting one instruction does not seem to change all that follow.
package diff

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// A Kind says what became of a line.
type Kind byte

// The kinds. The first three are the marks that a patch has.
const (
	Same    Kind = ' '
	Removed Kind = '-'
	Added   Kind = '+'
	Renamed Kind = '~' // the same code, with other names or numbers
	Edited  Kind = '!' // the same operation, on other values
)

// A Row is a line of the old text, of the new, or of both.
type Row struct {
	Kind     Kind
	Old, New string
}

// Lines returns the lines of both texts in order, each as Same, Removed or Added.
func Lines(before, after string) []Row {
	a, b := split(before), split(after)
	return merge(a, b, commonLines(a, b), nil)
}

// merge returns the rows of two texts whose lines have been paired. It asks for the kind of a pair that differs.
func merge(a, b []string, pairs []pair, kind func(pair) Kind) (rows []Row) {
	i, j := 0, 0
	for _, next := range append(pairs, pair{len(a), len(b)}) {
		for ; i < next.a; i++ {
			rows = append(rows, Row{Kind: Removed, Old: a[i]})
		}
		for ; j < next.b; j++ {
			rows = append(rows, Row{Kind: Added, New: b[j]})
		}
		if i == len(a) {
			break
		}
		row := Row{Same, a[i], b[j]}
		if row.Old != row.New {
			row.Kind = kind(next)
		}
		rows, i, j = append(rows, row), i+1, j+1
	}
	return rows
}

func split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// A pair holds the indexes of a line in the old text and in the new.
type pair struct{ a, b int }

// searchTime bounds a search that is quadratic at worst. What it has not paired by then is removed and added.
const searchTime = time.Second

// commonLines returns a longest common subsequence, or one close to it.
func commonLines(a, b []string) (pairs []pair) {
	alphabet := sharedAlphabet(a, b)
	textA, indexA := spell(a, alphabet)
	textB, indexB := spell(b, alphabet)
	differ := diffmatchpatch.DiffMatchPatch{DiffTimeout: searchTime}
	i, j := 0, 0
	for _, run := range differ.DiffMainRunes(textA, textB, false) {
		n := utf8.RuneCountInString(run.Text)
		switch run.Type {
		case diffmatchpatch.DiffDelete:
			i += n
		case diffmatchpatch.DiffInsert:
			j += n
		case diffmatchpatch.DiffEqual:
			for range n {
				pairs = append(pairs, pair{indexA[i], indexB[j]})
				i, j = i+1, j+1
			}
		}
	}
	return pairs
}

// sharedAlphabet gives a letter to each line that is in both texts. No other can be paired, so the search need not see it.
func sharedAlphabet(a, b []string) map[string]rune {
	const firstLetter = 0xE000 // past the surrogates, which do not survive in a string
	inA := make(map[string]bool, len(a))
	for _, line := range a {
		inA[line] = true
	}
	alphabet := map[string]rune{}
	for _, line := range b {
		if letter := firstLetter + rune(len(alphabet)); inA[line] && alphabet[line] == 0 && utf8.ValidRune(letter) {
			alphabet[line] = letter
		}
	}
	return alphabet
}

// spell returns the letters of the lines that have one, and the index of each such line.
func spell(lines []string, alphabet map[string]rune) (text []rune, indexes []int) {
	for i, line := range lines {
		if letter, ok := alphabet[line]; ok {
			text, indexes = append(text, letter), append(indexes, i)
		}
	}
	return text, indexes
}
