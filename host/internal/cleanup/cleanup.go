// Package cleanup keeps track of temporary files, so that a signal handler can remove them while their owners run on.
package cleanup

import (
	"errors"
	"sync"
)

// ErrAborted says that some work was undone before it could finish, or came too late to begin.
var ErrAborted = errors.New("it was abandoned")

// A List holds the owners of work under way, each with the way to undo it. No two of its callbacks run at once.
type List[Owner comparable] struct {
	mu      sync.Mutex
	undo    map[Owner]func()
	aborted bool
}

// Begin calls begin and, if that succeeds, lists the owner.
func (l *List[Owner]) Begin(owner Owner, begin func() error, undo func()) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.aborted {
		return ErrAborted
	}
	if err := begin(); err != nil {
		return err
	}
	if l.undo == nil {
		l.undo = map[Owner]func(){}
	}
	l.undo[owner] = undo
	return nil
}

// Finish calls finish, and undoes the owner's work if that fails.
func (l *List[Owner]) Finish(owner Owner, finish func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	undo, listed := l.undo[owner]
	if !listed {
		return ErrAborted
	}
	delete(l.undo, owner)
	err := finish()
	if err != nil {
		undo()
	}
	return err
}

// Undo undoes the owner's work, unless that has ended.
func (l *List[Owner]) Undo(owner Owner) { _ = l.Finish(owner, func() error { return ErrAborted }) }

// Abort undoes all work, and lets no more begin.
func (l *List[Owner]) Abort() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.aborted = true
	for _, undo := range l.undo {
		undo()
	}
	clear(l.undo)
}
