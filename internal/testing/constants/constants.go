// Package constants reads the rows of the tables that are written as Go constants,
// for the generators of code and docs.
package constants

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
)

// Constant is one declaration, with its parts as they are written.
type Constant struct {
	Name, Type, Value string
	// Comment is on one line.
	Comment string
}

// In returns the constants of the files that match a pattern, in the order of the source.
func In(pattern string) ([]Constant, error) {
	files, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	var all []Constant
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if block, ok := decl.(*ast.GenDecl); ok && block.Tok == token.CONST {
				all = append(all, inBlock(block)...)
			}
		}
	}
	return all, nil
}

func inBlock(block *ast.GenDecl) []Constant {
	var all []Constant
	for _, spec := range block.Specs {
		spec := spec.(*ast.ValueSpec)
		doc := spec.Doc
		if !block.Lparen.IsValid() {
			doc = block.Doc
		}
		c := Constant{Name: spec.Names[0].Name, Comment: strings.Join(strings.Fields(doc.Text()), " ")}
		if spec.Type != nil {
			c.Type = types.ExprString(spec.Type)
		}
		if len(spec.Values) > 0 {
			c.Value = types.ExprString(spec.Values[0])
		}
		all = append(all, c)
	}
	return all
}
