package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// delimiter joins the parts of a key for koanf. Names may hold dots, as "acme.fold" does.
const delimiter = "::"

// key is a place in the schema that Config's struct tags describe.
type key struct {
	path  []string
	typ   reflect.Type
	oneOf []string // the values allowed, if they are few
}

var settingType = reflect.TypeFor[Setting]()

func rootKey() key { return key{typ: reflect.TypeFor[Config]()} }

func (k key) String() string { return strings.Join(k.path, ".") }

// isSection reports whether k holds further keys, as opposed to a value.
func (k key) isSection() bool {
	return k.typ.Kind() == reflect.Map || k.typ.Kind() == reflect.Struct && k.typ != settingType
}

// child returns the key called name inside k, if it exists and origin may set it.
func (k key) child(name string, origin Origin) (key, error) {
	if !k.isSection() {
		return key{}, origin.Errorf("%v takes a value and has no key %q", k, name)
	}
	child := key{path: append(slices.Clip(k.path), name)}
	if k.typ.Kind() == reflect.Map {
		if name == "" || strings.Contains(name, ":") {
			return key{}, origin.Errorf("%q cannot be a name in %v", name, k)
		}
		if child.typ = k.typ.Elem(); child.typ.Kind() == reflect.Pointer {
			child.typ = child.typ.Elem()
		}
		return child, nil
	}

	var known []string
	for field := range k.typ.Fields() {
		switch fieldName := field.Tag.Get("koanf"); fieldName {
		case "", "-":
		case name:
			if !origin.Trusted() && field.Tag.Get("from") != "anywhere" {
				return key{}, origin.Errorf("a project's file may not set %v: use a flag, or your own configuration file", child)
			}
			child.typ, child.oneOf = field.Type, strings.Fields(field.Tag.Get("oneof"))
			return child, nil
		default:
			known = append(known, fieldName)
		}
	}
	hint := DidYouMean(name, known)
	if hint == "" {
		hint = "; the keys here are " + strings.Join(known, ", ")
	}
	return key{}, origin.Errorf("unknown key %q%s", child, hint)
}

// parse converts text to k's type. The items of a list are separated by commas.
func (k key) parse(text string, origin Origin) (any, error) {
	if len(k.oneOf) > 0 && !slices.Contains(k.oneOf, text) {
		return nil, origin.Errorf("%v must be one of %s, not %q", k, strings.Join(k.oneOf, ", "), text)
	}
	switch kind := k.typ.Kind(); {
	case k.isSection():
		return nil, origin.Errorf("%v holds keys, not a value", k)
	case k.typ == settingType:
		return Setting{Value: strings.TrimSpace(text), Origin: origin}, nil
	case k.typ == reflect.TypeFor[time.Duration]():
		value, err := time.ParseDuration(text)
		if err != nil || value < 0 {
			return nil, origin.Errorf("%v must be a time such as 30s or 2m, not %q", k, text)
		}
		return value, nil
	case kind == reflect.Bool:
		value, err := strconv.ParseBool(text)
		if err != nil {
			return nil, origin.Errorf("%v must be true or false, not %q", k, text)
		}
		return value, nil
	case kind == reflect.Int:
		value, err := strconv.Atoi(text)
		if err != nil || value < 0 {
			return nil, origin.Errorf("%v must be a whole number, not %q", k, text)
		}
		return value, nil
	case kind == reflect.Slice:
		return strings.FieldsFunc(text, func(r rune) bool { return r == ',' }), nil
	}
	return text, nil
}
