package registry

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/sdk/wire/pb"
)

const (
	maxManifestSize = 1 << 20
	maxNameLength   = 64
	maxTargets      = 64
	maxPatterns     = 64
)

// NameRule tells a user what [IsName] accepts.
const NameRule = "a name has up to 64 letters, digits, - and _, and does not start with -"

// IsName reports whether text can name a plugin, or something in one. It has no
// dot, so that no plugin can answer to another's plugin.pass.
func IsName(text string) bool {
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
	}
	return text != "" && len(text) <= maxNameLength && text[0] != '-' && !strings.ContainsFunc(text, foreign)
}

// hostNames mean something to the host in a pipeline or a listing.
var hostNames = []string{"host", "verify", "llvm", "dot-cfg", "dot-cfg-only", "module", "cgscc", "function", "loop", "loop-mssa", "required"}

// IsReserved reports whether the host keeps a name from plugins and passes.
func IsReserved(name string) bool { return slices.Contains(hostNames, name) }

// A scope holds names that must differ.
type scope struct {
	kind  string
	taken map[string]bool
}

func newScope(kind string) scope { return scope{kind, map[string]bool{}} }

// add takes a name, which is well formed or not.
func (s scope) add(name string, wellFormed bool) error {
	switch {
	case !wellFormed:
		return fmt.Errorf("%.80q cannot name %s: %s", name, s.kind, NameRule)
	case s.taken[name]:
		return fmt.Errorf("%s names %s twice", name, s.kind)
	}
	s.taken[name] = true
	return nil
}

// checkManifest refuses what the host could not show, look up or merge safely.
func checkManifest(m *pb.Manifest) error {
	if err := newScope("a plugin").add(m.GetName(), IsName(m.GetName())); err != nil {
		return err
	}
	switch version := m.GetVersion(); {
	case proto.Size(m) > maxManifestSize:
		return fmt.Errorf("it is larger than %d bytes", maxManifestSize)
	case IsReserved(m.GetName()):
		return fmt.Errorf("the name %s is reserved", m.GetName())
	case len(version) > maxNameLength || strings.ContainsFunc(version, func(r rune) bool { return r < ' ' || r > '~' }):
		return errors.New("its version is not a short line of ASCII")
	case len(m.GetTargets()) > maxTargets:
		return fmt.Errorf("it has more than %d targets", maxTargets)
	}
	passes, models, targets := newScope("a pass"), newScope("a cost model"), newScope("a target")
	for _, model := range m.GetCostModels() {
		if err := models.add(model.GetName(), IsName(model.GetName())); err != nil {
			return err
		}
	}
	for _, pass := range m.GetPasses() {
		if err := checkPass(pass, passes); err != nil {
			return err
		}
	}
	for _, target := range m.GetTargets() {
		if err := targets.add(target.GetName(), IsName(target.GetName())); err != nil {
			return err
		}
		if n := len(target.GetTriples()); n == 0 || n > maxPatterns {
			return fmt.Errorf("target %s must have 1 to %d triple patterns", target.GetName(), maxPatterns)
		}
	}
	return nil
}

func checkPass(pass *pb.Pass, passes scope) error {
	for _, name := range append([]string{pass.GetName()}, pass.GetAliases()...) {
		if err := passes.add(name, isPassName(name)); err != nil {
			return err
		}
		if base, _, _ := strings.Cut(name, "<"); IsReserved(base) {
			return fmt.Errorf("the name %s is reserved", base)
		}
	}
	if _, known := pb.Pass_Kind_name[int32(pass.GetKind())]; !known {
		return fmt.Errorf("pass %s is of a kind that needs a newer passhost", pass.GetName())
	}
	options := newScope("an option of pass " + pass.GetName())
	for _, option := range pass.GetOptions() {
		if err := options.add(option.GetName(), IsName(option.GetName())); err != nil {
			return err
		}
	}
	return nil
}

// isPassName also accepts the form print<loops>.
func isPassName(text string) bool {
	name, rest, hasParameter := strings.Cut(text, "<")
	parameter, closed := strings.CutSuffix(rest, ">")
	return IsName(name) && (!hasParameter || closed && IsName(parameter))
}

// Targets returns the targets that the plugins bring.
func (r *Registry) Targets() (offers []config.Offer) {
	for _, plugin := range r.plugins {
		for _, t := range plugin.Manifest.GetTargets() {
			offers = append(offers, config.Offer{
				Plugin: plugin.Name(), Name: t.GetName(), Triples: t.GetTriples(), Pipeline: t.GetPipeline(),
				MachinePipeline: t.GetMachinePipeline(), CostModel: t.GetCostModel(), DataLayout: t.GetDataLayout(),
			})
		}
	}
	return offers
}
