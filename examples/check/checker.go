package main

import (
	"cmp"
	"errors"
	"io"
	"log"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/manifest"
	"github.com/kuberules/kuberules/validation"
)

type checker struct {
	findings, stored *log.Logger
	strict           bool
	silenced         []string

	checked, rejected, warnings, skipped, unreadable int

	schemas map[string]source // by name; the last one wins, as when they are applied
	levels  map[string]bool   // the priority levels that were seen
}

// source is a document, and the file that it is in.
type source struct {
	manifest.Document
	file string
}

func newChecker(findings io.Writer, strict bool, silenced []string) *checker {
	return &checker{
		findings: log.New(findings, "", 0), strict: strict, silenced: silenced,
		schemas: map[string]source{}, levels: map[string]bool{},
	}
}

// read checks a stream. A file that was found in a directory, not named by the
// user, need not be a manifest at all: a chart's values, say.
func (c *checker) read(file string, input io.Reader, found bool) {
	for doc, err := range manifest.Read(input) {
		src := source{doc, file}
		var fault *manifest.Error
		switch {
		case found && errors.Is(err, manifest.ErrNoKind) && doc.Name == "":
			c.skipped++
		case errors.As(err, &fault):
			c.unreadable++
			c.print(src, fault.Position, fault.Field, fault.Err.Error())
		case doc.Object == nil:
			c.skipped++
			if doc.Kind == "PriorityLevelConfiguration" {
				c.levels[doc.Name] = true
			}
		default:
			c.check(src)
		}
	}
}

func (c *checker) check(src source) {
	src.Name = cmp.Or(src.Name, src.Object.(metav1.Object).GetGenerateName())
	opts := []admission.Option{admission.Silence(c.silenced...)}
	if c.strict {
		opts = append(opts, admission.Strict())
	}
	result, err := admission.Create(src.Object, append(opts, validation.ObjectPaths())...)
	if err != nil {
		// The server's paths are the ones to show, but only the object's lead to a line.
		asServer, _ := admission.Create(src.Object, opts...)
		for i, e := range asServer.Errors {
			c.print(src, src.Position(result.Errors[i].Field), e.Field, e.ErrorBody())
		}
	}
	for _, w := range result.Warnings {
		c.warn(src, w.Field, w.Message, w.Rule)
	}
	c.checked++
	if knownFields := c.unknownFields(src); err != nil || !knownFields {
		c.rejected++
		return
	}

	if _, ok := src.Object.(*flowschema.FlowSchema); ok {
		src.Object = result.Object
		c.schemas[result.Object.(*flowschema.FlowSchema).Name] = src
	}
	if c.stored != nil {
		text, err := yaml.Marshal(result.Object)
		if err != nil {
			c.cannotRead(err)
		}
		c.stored.Printf("---\n%s", text)
	}
}

// unknownFields reports them, and returns false if they reject the object.
func (c *checker) unknownFields(src source) bool {
	const rule, message = "unknown-field", "the field is unknown or repeated, and the server drops a value: correct it, or remove it"
	reject := c.strict && !slices.Contains(c.silenced, rule)
	for _, path := range src.Unknown {
		if reject {
			c.print(src, src.Position(path), path, message+" ("+rule+")")
		} else {
			c.warn(src, path, message, rule)
		}
	}
	return !reject || len(src.Unknown) == 0
}

func (c *checker) warn(src source, path, message, rule string) {
	if !slices.Contains(c.silenced, rule) {
		c.warnings++
		c.print(src, src.Position(path), path, "warning: "+message+" ("+rule+")")
	}
}

func (c *checker) cannotRead(err error) {
	c.unreadable++
	c.findings.Print(printable(err.Error()))
}

func (c *checker) print(src source, at manifest.Position, path, message string) {
	parts := []string{printable(src.file) + ":" + at.String()}
	if src.Kind != "" {
		parts = append(parts, printable(src.Kind+"/"+src.Name))
	}
	if path != "" {
		parts = append(parts, printable(path))
	}
	c.findings.Print(strings.Join(append(parts, printable(message)), ": "))
}

// printable keeps a name from a file from breaking the line or steering a terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
