package wire

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/passhost/passhost/sdk/wire/pb"
)

// An UnknownOptionError names an option that a pass does not have.
type UnknownOptionError struct{ Pass, Option string }

func (e *UnknownOptionError) Error() string {
	return fmt.Sprintf("pass %s has no option %q", e.Pass, e.Option)
}

// Options are checked values for the options of a pass, as a [pb.Step] holds them.
type Options map[string]string

// Parse sets the options in the text between a pass's angle brackets: name=value;flag;no-flag.
func (o Options) Parse(pass *pb.Pass, text string) error {
	for setting := range strings.SplitSeq(text, ";") {
		if setting = strings.TrimSpace(setting); setting == "" {
			continue
		}
		name, value, hasValue := strings.Cut(setting, "=")
		if !hasValue {
			value = "true"
			if flag, negated := strings.CutPrefix(name, "no-"); negated && findOption(pass, name) == nil {
				name, value = flag, "false"
			}
			if option := findOption(pass, name); option != nil && option.GetType() != pb.Option_BOOL {
				return fmt.Errorf("option %s of pass %s needs a value, as in %[1]s=%[3]s", name, pass.GetName(), option.GetDefault())
			}
		}
		if err := o.Set(pass, name, value); err != nil {
			return err
		}
	}
	return nil
}

// Set sets one option.
func (o Options) Set(pass *pb.Pass, name, value string) error {
	option := findOption(pass, name)
	if option == nil {
		return &UnknownOptionError{pass.GetName(), name}
	}
	canonical, want := canonicalValue(option, value)
	if choices := option.GetChoices(); len(choices) > 0 && !slices.Contains(choices, canonical) {
		want = "one of " + strings.Join(choices, ", ")
	}
	if want != "" {
		return fmt.Errorf("option %s of pass %s must be %s, not %q", name, pass.GetName(), want, value)
	}
	o[name] = canonical
	return nil
}

// canonicalValue returns value as the protocol spells it, or else what it should have been.
func canonicalValue(option *pb.Option, value string) (canonical, want string) {
	switch option.GetType() {
	case pb.Option_BOOL:
		flag, err := strconv.ParseBool(value)
		if err != nil {
			return "", "true or false"
		}
		return strconv.FormatBool(flag), ""
	case pb.Option_INT:
		n, err := strconv.ParseInt(value, 10, 64)
		if err != nil || n < option.GetMin() {
			return "", fmt.Sprintf("an integer from %d up", option.GetMin())
		}
		return strconv.FormatInt(n, 10), ""
	}
	return value, ""
}

func findOption(pass *pb.Pass, name string) *pb.Option {
	for _, option := range pass.GetOptions() {
		if option.GetName() == name {
			return option
		}
	}
	return nil
}
