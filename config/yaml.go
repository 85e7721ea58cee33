package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// addYAML adds the values of a file. It works on YAML's nodes, which know their lines.
func (s *settings) addYAML(text []byte, file Origin) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return syntaxError(err, file)
		}
		if err := s.addNode(rootKey(), document.Content[0], file); err != nil {
			return err
		}
	}
}

// syntaxError moves the line number of a YAML error from its text to its origin.
func syntaxError(err error, file Origin) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(message, "line %d:", &file.Line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	return file.Errorf("invalid YAML: %s", message)
}

func (o Origin) at(node *yaml.Node) Origin {
	o.Line, o.Column = node.Line, node.Column
	return o
}

func (s *settings) addNode(k key, node *yaml.Node, file Origin) error {
	origin := file.at(node)
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if s.visited += 1 + len(node.Content); s.visited > maxEntries {
		return origin.Errorf("the configuration has more than %d keys and values", maxEntries)
	}

	var value any
	var err error
	switch isEmpty := node.ShortTag() == "!!null"; {
	case k.isSection() && isEmpty:
		return nil
	case k.isSection():
		return s.addSection(k, node, file)
	case isEmpty:
		return origin.Errorf(`%v has no value: write "" for none, or remove the key`, k)
	case node.Kind == yaml.ScalarNode:
		value, err = k.parse(node.Value, origin)
	case node.Kind == yaml.SequenceNode && k.typ.Kind() == reflect.Slice:
		value, err = parseList(k, node, file)
	default:
		return origin.Errorf("%v takes a single value", k)
	}
	if err != nil {
		return err
	}
	return s.add(k, value, origin)
}

func (s *settings) addSection(k key, node *yaml.Node, file Origin) error {
	if node.Kind != yaml.MappingNode {
		return file.at(node).Errorf(`expected lines of the form "key: value"`)
	}
	lines := make(map[string]int)
	for i := 0; i < len(node.Content); i += 2 {
		name, value := node.Content[i], node.Content[i+1]
		if name.ShortTag() == "!!merge" {
			return file.at(name).Errorf("merge keys (<<) are not supported: refer to each value by an alias")
		}
		if line, ok := lines[name.Value]; ok {
			return file.at(name).Errorf("%q is already set on line %d", name.Value, line)
		}
		lines[name.Value] = name.Line
		child, err := k.child(name.Value, file.at(name))
		if err != nil {
			return err
		}
		if err := s.addNode(child, value, file); err != nil {
			return err
		}
	}
	return nil
}

func parseList(k key, node *yaml.Node, file Origin) ([]string, error) {
	items := []string{}
	for _, item := range node.Content {
		if item.Kind != yaml.ScalarNode {
			return nil, file.at(item).Errorf("each item of %v must be a single value", k)
		}
		items = append(items, item.Value)
	}
	return items, nil
}

// Print writes the configuration as YAML, with each value's origin in a comment.
func (c *Config) Print(w io.Writer) error {
	root := &yaml.Node{Kind: yaml.MappingNode}
	sections := make(map[string]*yaml.Node)
	for _, e := range c.entries {
		parent := root
		for depth, name := range e.path[:len(e.path)-1] {
			id := strings.Join(e.path[:depth+1], delimiter)
			if sections[id] == nil {
				sections[id] = &yaml.Node{Kind: yaml.MappingNode}
				parent.Content = append(parent.Content, scalar(name), sections[id])
			}
			parent = sections[id]
		}
		value := valueNode(e.value)
		quoted := strconv.Quote(e.origin.String())
		value.LineComment = quoted[1 : len(quoted)-1]
		parent.Content = append(parent.Content, scalar(e.path[len(e.path)-1]), value)
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(root), encoder.Close())
}

func valueNode(value any) *yaml.Node {
	switch value := value.(type) {
	case Setting:
		return scalar(value.Value)
	case string:
		return scalar(value)
	case []string:
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range value {
			list.Content = append(list.Content, scalar(item))
		}
		return list
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

func scalar(text string) *yaml.Node {
	node := new(yaml.Node)
	node.SetString(text)
	return node
}
