package manifest

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"
)

// yamlSources yields what c holds, and returns false once yield has.
func yamlSources(c chunk, yield func(*source, error) bool) bool {
	if tooDense(c.text) {
		return yield(nil, &Error{Position: c.start, Err: errTooDense})
	}
	roots, err := parseYAML(c.text)
	if err != nil {
		return yield(nil, syntaxError(c, err))
	}
	for _, root := range roots {
		empty := root.Kind == yaml.ScalarNode && root.Tag == "!!null"
		if !empty && !yield(convert(root, c.start)) {
			return false
		}
	}
	return true
}

// parseYAML returns the root of each document in text. There are several only
// if lines end in a way that split does not look for, such as a lone CR.
func parseYAML(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}
