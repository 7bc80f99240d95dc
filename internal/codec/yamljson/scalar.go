package yamljson

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kuberules/kuberules/internal/codec/decode"
)

// isText reports whether kubectl reads scalar n as the string n.Value. That
// includes timestamps, and values with a tag that it does not know.
func isText(n *yaml.Node) bool {
	switch n.Tag {
	case "!!null", "!!bool", "!!int", "!!float", "!!binary":
		return false
	}
	_, isBool := boolean(n)
	return !isBool
}

// boolean reads n by YAML 1.1, as kubectl does. Our parser follows YAML 1.2,
// where yes and off are strings.
func boolean(n *yaml.Node) (value, ok bool) {
	if n.Style != 0 && n.Tag != "!!bool" {
		return false, false
	}
	switch n.Value {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return false, true
	}
	return false, false
}

// resolve returns the value of a scalar that is not text.
func resolve(n *yaml.Node) (any, error) {
	if value, ok := boolean(n); ok {
		return value, nil
	}
	var value any
	if n.Decode(&value) != nil {
		return nil, decode.ValueError(n.Value, "is not a "+n.Tag)
	}
	return value, nil
}

// appendScalar appends n as JSON. On an error it returns out as it was.
func appendScalar(out []byte, n *yaml.Node) ([]byte, error) {
	if isText(n) {
		return appendString(out, n.Value), nil
	}
	if n.Tag == "!!int" && n.Style == 0 && n.Value[0] != '0' && strings.Trim(n.Value, "0123456789") == "" {
		return append(out, n.Value...), nil
	}
	value, err := resolve(n)
	if err != nil {
		return out, err
	}
	text, err := json.Marshal(value)
	if err != nil {
		return out, decode.ValueError(n.Value, "is a number that JSON cannot hold: put it in quotes")
	}
	return append(out, text...), nil
}

// keyText returns the string that kubectl makes of a key.
func keyText(n *yaml.Node) (string, error) {
	switch {
	case n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && len(n.Content) > 0:
		// To YAML, {{ x }} is a mapping whose key is the mapping { x }.
		return "", decode.Unrendered("{{ " + n.Content[0].Value + " }}")
	case n.Kind != yaml.ScalarNode:
		return "", errors.New("a key is a list or a mapping, where a string is expected")
	case isText(n):
		return n.Value, nil
	}
	value, err := resolve(n)
	if err != nil {
		return "", err
	}
	switch value := value.(type) {
	case nil:
		return "", errors.New("a key is null or missing: put it in quotes")
	case float64:
		text := strconv.FormatFloat(value, 'g', -1, 32)
		if special, ok := map[string]string{"+Inf": ".inf", "-Inf": "-.inf", "NaN": ".nan"}[text]; ok {
			return special, nil
		}
		return text, nil
	default:
		return fmt.Sprint(value), nil
	}
}

// appendString appends text as a JSON string. Unlike json.Marshal, it allocates
// nothing, and most of a manifest is strings.
func appendString[Text string | []byte](out []byte, text Text) []byte {
	return append(appendEscaped(append(out, '"'), text), '"')
}

func appendEscaped[Text string | []byte](out []byte, text Text) []byte {
	const named, letters = "\"\\\n\r\t", `"\nrt`
	done := 0
	for i := range len(text) {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		out, done = append(out, text[done:i]...), i+1
		if j := strings.IndexByte(named, c); j >= 0 {
			out = append(out, '\\', letters[j])
		} else {
			out = fmt.Appendf(out, `\u%04x`, c)
		}
	}
	return append(out, text[done:]...)
}
