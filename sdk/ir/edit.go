package ir

import (
	"errors"
	"fmt"
	"slices"
)

// A ModuleEdit is another state of a module: its header, and its globals with their properties.
type ModuleEdit struct {
	mod    *Module
	header Header
	states []globalState
}

// A globalState is all that an edit can change in a global.
type globalState struct {
	global *Global
	Properties
	name string
	body *Body
}

// Apply puts the module in the state that a module pass left it in, with the
// given new bodies, and asks verify whether that is valid. If not, it changes nothing.
func (e *ModuleEdit) Apply(bodies []Definition, verify func(*Module) error) error {
	if err := e.prepare(bodies); err != nil {
		return fmt.Errorf("%w: %w", errMalformed, err)
	}
	e.swap()
	e.mod.ListDeclarations()
	var err error
	if slices.ContainsFunc(e.states, func(before globalState) bool { return !before.global.listed }) {
		err = e.mod.forgetRemoved()
	}
	if err == nil {
		err = e.mod.checkUsedGlobals()
	}
	if err == nil {
		err = verify(e.mod)
	}
	if err != nil {
		e.swap()
	}
	return err
}

// prepare checks the list of globals, and gives each its body.
func (e *ModuleEdit) prepare(bodies []Definition) error {
	var newBodies EntityMap[*Body]
	for _, d := range bodies {
		f, err := d.Global.OpenUntrusted(d.Body)
		if err != nil {
			return err
		}
		body, err := f.Pack()
		f.Discard()
		if err != nil {
			return err
		}
		newBodies.Set(d.Global, body)
	}
	var seen EntityMap[bool]
	names := make(map[string]bool, len(e.states))
	for i := range e.states {
		s := &e.states[i]
		if seen.Get(s.global) || s.name != "" && names[s.name] {
			return fmt.Errorf("@%s is listed twice", s.name)
		}
		seen.Set(s.global, true)
		names[s.name] = true
		if s.body == nil {
			continue
		}
		if s.body = newBodies.Get(s.global); s.body == nil {
			s.body = s.global.body
		}
		if s.body == nil {
			return errors.New("a new function has no body")
		}
	}
	return nil
}

// swap exchanges the module's state with the edit's, so a second swap undoes the first.
func (e *ModuleEdit) swap() {
	m := e.mod
	previous := make([]globalState, len(m.globals))
	for i, g := range m.globals {
		previous[i] = globalState{g, g.Properties, g.name, g.body}
		g.listed = false
	}
	m.globals, m.byName = make([]*Global, len(e.states)), make(map[string]*Global, len(e.states))
	for i := range e.states {
		s := &e.states[i]
		g := s.global
		g.Properties, g.name, g.body, g.listed = s.Properties, s.name, s.body, true
		g.intrinsic.Store(nil)
		m.globals[i] = g
		if g.name != "" {
			m.byName[g.name] = g
			delete(m.pending, g.name)
		}
	}
	m.Header, e.header, e.states = e.header, m.Header, previous
}

func (m *Module) checkUsedGlobals() (err error) {
	m.eachUsedGlobal(func(g *Global) {
		if !g.listed && err == nil {
			err = fmt.Errorf("@%s is used, but is not in the module", g.name)
		}
	})
	return err
}
