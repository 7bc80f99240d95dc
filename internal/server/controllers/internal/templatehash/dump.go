package templatehash

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kuberules/kuberules/internal/release/newer"
)

// dumper writes a value as apimachinery's dump.ForHash does.
type dumper struct {
	*Hasher
	newerFields newer.Fields
	text        []byte
}

func (d *dumper) write(parts ...string) {
	for _, part := range parts {
		d.text = append(d.text, part...)
	}
}

// typed writes the type of v, and then v. path is where v is in the workload.
func (d *dumper) typed(v reflect.Value, path string) {
	d.write("(", v.Type().String(), ")")
	d.value(v, path)
}

func (d *dumper) value(v reflect.Value, path string) {
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		d.write("<nil>")
	case kind == reflect.Pointer:
		d.value(v.Elem(), path)
	case kind == reflect.Struct:
		d.members(v, path)
	case kind == reflect.Slice:
		d.list("[", v.Len(), "]", func(i int) { d.value(v.Index(i), d.below(path, "[", strconv.Itoa(i), "]")) })
	case kind == reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		d.list("map[", len(keys), "]", func(i int) {
			d.write(keys[i].String(), ":")
			d.value(v.MapIndex(keys[i]), "")
		})
	case kind == reflect.String:
		d.write(v.String())
	case v.CanInt():
		d.text = strconv.AppendInt(d.text, v.Int(), 10)
	case v.CanUint():
		d.text = strconv.AppendUint(d.text, v.Uint(), 10)
	default:
		d.text = fmt.Append(d.text, v)
	}
}

func (d *dumper) list(open string, n int, end string, element func(int)) {
	d.write(open)
	for i := range n {
		if i > 0 {
			d.write(" ")
		}
		element(i)
	}
	d.write(end)
}

func (d *dumper) members(v reflect.Value, path string) {
	layout := d.layout(v.Type())
	d.list("{", len(layout), "}", func(i int) {
		m, at := layout[i], path
		if d.write(m.name, ":"); m.jsonName != "" {
			at = d.below(path, ".", m.jsonName)
		}
		switch field, set := d.newerFields[at]; {
		case m.typeName == "":
			d.typed(v.Field(m.index), at)
		case set:
			d.write("(", m.typeName, ")")
			d.value(reflect.ValueOf(field.Value), "")
		default:
			d.write("(", m.typeName, ")<nil>")
		}
	})
}

// below spells a path out only if there is a field to find by it.
func (d *dumper) below(path string, steps ...string) string {
	if len(d.newerFields) == 0 {
		return ""
	}
	return path + strings.Join(steps, "")
}
