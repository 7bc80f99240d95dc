// Docgen rewrites the tables in the docs that come from the tables of kinds and features.
//
//	docgen ROOT
package main

//go:generate go run . ../../../..

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/kuberules/kuberules/internal/kinds"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: docgen ROOT")
	}
	if err := os.Chdir(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	gates, gatesErr := gateRows()
	changes, changesErr := changeRows()
	if err := errors.Join(gatesErr, changesErr); err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(
		rewrite("docs/generated/kinds.md", "kinds", kindRows(kinds.BuiltIn().All())),
		rewrite("docs/generated/kinds.md", "with the option", kindRows(optionKinds())),
		rewrite("docs/generated/kinds.md", "by schema", schemaOnlyRows()),
		rewrite("docs/generated/gates.md", "gates", gates),
		rewrite("docs/generated/gates.md", "changes", changes),
	); err != nil {
		log.Fatal(err)
	}
}

// rewrite puts a table between two markers of a page. Its first row is the heading.
func rewrite(page, name string, rows [][]string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	start, end := "<!-- generated: "+name+" -->\n", "<!-- end -->\n"
	before, rest, hasStart := strings.Cut(string(text), start)
	_, after, hasEnd := strings.Cut(rest, end)
	if !hasStart || !hasEnd {
		return fmt.Errorf("%s lacks %q or %q", page, start, end)
	}
	var table strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&table, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(&table, "|%s\n", strings.Repeat("---|", len(row)))
		}
	}
	return os.WriteFile(page, []byte(before+start+table.String()+end+after), 0o644)
}
